import json

from alloyd.llm.messages import scrubbed


def test_a_call_stays_json_when_scrubbing_takes_a_quote_with_the_secret():
    call = {"function": {"name": "remember", "arguments": '{"note": "code=SK6348"}'}}
    cleaned = scrubbed(call, lambda text: text.replace('SK6348"', "⟦code⟧"))
    assert json.loads(cleaned["function"]["arguments"]) == {"text": '{"note": "code=⟦code⟧}'}
