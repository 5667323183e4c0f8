"""Tool calls for a scripted agent, with elements given by the end of their name."""

GIVE_UP = ("give_up", {"reason": "No way."})


def click(*names, **more):
    return "click", {"refs": [f"@{name}" for name in names], **more}


def fill(**values):
    return "fill", {"fields": [{"ref": f"@{k}", "value": v} for k, v in values.items()]}


def finish(repeatable=False, **outputs):
    listed = [{"name": name, "value": value} for name, value in outputs.items()]
    return "finish", {"outputs": listed, "repeatable": repeatable}


def hand_back(step):
    return "hand_back", {"step": step, "repeatable": True}
