import pytest

from support.model import ModelServer


class Picker(ModelServer):
    def picks(self, *labels):
        """Each is the start of a choice. One that is not offered is answered all the same."""

        def picking(start):
            def reply(asked):
                offered = asked.fields["choice"]["enum"]
                return {"choice": next((each for each in offered if each.startswith(start)), start)}

            return reply

        self.script(*(picking(each) if isinstance(each, str) else each for each in labels))
        return self.model()

    def offered(self, call=0):
        return self.asked[call].fields["choice"]["enum"]


@pytest.fixture
def server():
    with Picker() as picker:
        yield picker


class Person:
    def __init__(self):
        self.questions, self.answer = [], ""

    async def __call__(self, question):
        self.questions.append(question)
        return self.answer


@pytest.fixture
def person():
    return Person()
