"""Steps as Chrome's Recorder exports them."""

import json

SITE = "https://shop.example"


def file(*steps, title="Task"):
    return json.dumps({"title": title, "steps": steps})


def lands(url, title=""):
    return {"assertedEvents": [{"type": "navigation", "url": url, "title": title}]}


def go(url=SITE, to=None, title=""):
    return {"type": "navigate", "url": url, **lands(to or url, title)}


def on(*selectors):
    chains = [each if isinstance(each, list) else [each] for each in selectors]
    return {"target": "main", "selectors": chains}


def by_id(name, id_):
    return f"aria/{name}", f"#{id_}", f'xpath///*[@id="{id_}"]', f"pierce/#{id_}"


def click(*selectors, **more):
    return {"type": "click", **on(*selectors), "offsetX": 9, "offsetY": 7.5, **more}


def change(value, *selectors, **more):
    return {"type": "change", "value": value, **on(*selectors), **more}


def down(key, **more):
    return {"type": "keyDown", "target": "main", "key": key, **more}


def up(key):
    return {"type": "keyUp", "target": "main", "key": key}


def press(key):
    return down(key), up(key)
