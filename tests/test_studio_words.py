"""Every remedy has words in the studio, and nothing that the studio shows names a command."""

import ast
import json
import re
import subprocess
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

from alloyd.remedies import WORDS, RemedyCode, advise

ROOT = Path(__file__).parents[1]
UI = ROOT / "alloyd" / "ui"
COMMAND = re.compile(r"\balloyd [a-z]+|(?<![\w(-])--[a-z][\w-]*")
ARGUMENT = re.compile(r"--[\w-]+(=.*)?")
ABOUT_THE_COMMAND_LINE = {
    # The command itself, and what only it prints.
    "alloyd/cli/": ".*",
    "alloyd/client.py": ".*",
    "alloyd/daemon.py": "alloyd stop",
    "alloyd/practice/server.py": "--port",
    # Exported scripts.
    "alloyd/exchange/script.py": ".*",
    "alloyd/runner/standalone.py": ".*",
    # A store that cannot be opened has no studio.
    "alloyd/store/": "alloyd (backup|restore|stop)",
    # An assistant starts Alloy's server by its command.
    "alloyd/ui/src/outputs/Assistants.tsx": "alloyd mcp",
}


def commands_in(path, texts):
    name = path.relative_to(ROOT).as_posix()
    allowed = [each for start, each in ABOUT_THE_COMMAND_LINE.items() if name.startswith(start)]
    return [
        f"{name}: {text}"
        for text in texts
        for found in COMMAND.findall(text)
        if not any(re.fullmatch(each, found) for each in allowed)
    ]


def python_texts(node):
    """Its strings, less docstrings, lines for the log, and arguments for other programs."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Call(ast.Attribute(ast.Name("log"))):
            return []
        case ast.Constant(str(text)):
            return [] if ARGUMENT.fullmatch(text) else [text]
    return [text for child in ast.iter_child_nodes(node) for text in python_texts(child)]


def in_the_studio(expression, given):
    """The value of an expression that uses `given` and the studio's code for remedies."""
    source = f"""
        import {{ buttonFor, parseAnswer, reworded }} from "./src/api/remedies";
        import {{ BUTTONS }} from "./src/kit/RemedyButton";
        const given = {json.dumps(given)};
        console.log(JSON.stringify({expression}));"""
    bundle = [UI / "node_modules" / ".bin" / "esbuild", "--bundle", "--platform=node"]
    for command in (bundle, ["node"]):
        source = subprocess.check_output(command, input=source, cwd=UI, encoding="utf-8")
    return json.loads(source)


def sentence(code):
    names = [name for _, name, _, _ in Formatter().parse(WORDS[code]["command"]) if name]
    facts = {name: "VALUE" if name == "what" else "'My (1.5) flow' x.test" for name in names}
    return advise("Cause", code, " (step 1).", **facts)


def test_every_code_has_words_of_its_own_for_the_command_and_the_studio():
    assert WORDS.keys() == set(get_args(RemedyCode))
    for reader in ("command", "studio"):
        words = [each[reader].strip() for each in WORDS.values()]
        assert all(words)
        assert len(set(words)) == len(words)
    assert [each for each in WORDS.values() if re.search("alloyd|--|`", each["studio"])] == []


def test_the_studio_rewords_every_remedy_and_offers_its_button():
    codes = [code for code in WORDS if code != "retry"]
    shown = in_the_studio(
        "given.map(reworded).map((s) => [s, buttonFor(s) ?? null, buttonFor(s) in BUTTONS])",
        [sentence(code) for code in codes],
    )
    assert shown == [
        [f"Cause{words['studio']} (step 1).", words.get("button"), "button" in words]
        for words in map(WORDS.get, codes)
    ]


def test_a_sentence_without_its_codes_is_reworded_and_the_users_data_is_not():
    # As release 0.1.0 stored it.
    said = "It would save, and was not approved; run it again with --yes."
    shown = "It would save, and was not approved; run it again and approve it."
    answer = {"needs_you": [said], "runs": [{"reason": said, "values": {"memo": said}}]}
    assert in_the_studio("parseAnswer(given)", json.dumps(answer)) == {
        "needs_you": [shown],
        "runs": [{"reason": shown, "values": {"memo": said}}],
    }


def test_the_daemon_names_a_command_only_in_a_remedy():
    paths = [each for each in (ROOT / "alloyd").rglob("*.py") if "node_modules" not in each.parts]
    trees = {path: ast.parse(path.read_bytes()) for path in paths}
    assert [e for path, tree in trees.items() for e in commands_in(path, python_texts(tree))] == []


@pytest.mark.parametrize("folder", ["alloyd/ui/src", "extension"])
def test_no_text_of_the_studio_names_a_command(folder):
    paths = [
        path
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".ts", ".tsx", ".js", ".html") and "generated" not in path.parts
    ]
    assert paths
    code = re.compile(r"^(?!\s*(?://|/?\*)).+", re.MULTILINE)
    lines = {path: code.findall(path.read_text(encoding="utf-8")) for path in paths}
    assert [each for path in paths for each in commands_in(path, lines[path])] == []
