import re

import pytest

from support.model import ModelServer, called


class Player(ModelServer):
    def plays(self, *answers):
        """An answer is a call or a list of calls. "@pattern" in one is a reference on the page."""
        self._script.clear()
        self.script(*(_answering(e) if isinstance(e, tuple | list) else e for e in answers))
        return self.model()

    def told(self, call=-1):
        """The results of the tool calls just before that request."""
        messages = self.asked[call].body["messages"]
        last = max(n for n, each in enumerate(messages) if each["role"] == "assistant")
        return "\n".join(str(each["content"]) for each in messages[last + 1 :])


def _answering(calls):
    def reply(asked):
        page = "\n".join(str(each["content"]) for each in asked.body["messages"][1:])

        def resolved(value):
            if isinstance(value, dict):
                return {key: resolved(each) for key, each in value.items()}
            if isinstance(value, list | tuple):
                return [resolved(each) for each in value]
            if isinstance(value, str) and value.startswith("@"):
                found = re.search(rf'{value[1:]}" \[(\w+)\]', page)
                return found[1] if found else value
            return value

        return called(*resolved(calls if isinstance(calls, list) else [calls]))

    return reply


@pytest.fixture
def server():
    with Player() as player:
        yield player


class Person:
    def __init__(self):
        self.questions, self.answer = [], ""

    async def __call__(self, question):
        self.questions.append(question)
        return self.answer


@pytest.fixture
def person():
    return Person()
