"""Nodes that run only sometimes."""

import pytest

from alloyd.domain.conditions.reader import condition_in
from alloyd.domain.edits import SetConditions, SetFallback, SetOptional
from alloyd.editing.apply import edited
from alloyd.errors import UsageError
from support.stage import field, form, press, type_in

BUY = form("<input type=hidden name=item value=lamp>", "<button>Buy</button>")


def offer(price, more=""):
    return f"<dl><dt>Price<dd>{price}</dl>{more}{BUY}"


def buy(page):
    page.locator("dd").click(click_count=3)
    press(page, "Buy")


def edit(stage, *asked):
    stage.workflow, _ = edited(stage.workflow, asked)


def only_if(stage, sentence):
    node, conditions = stage.workflow.nodes[0].id, [condition_in(sentence)]
    edit(stage, SetConditions(op="set_conditions", node=node, conditions=conditions))


def two_memos(stage):
    def task(page):
        for path, label in (("/first", "Memo"), ("/second", "Tag")):
            page.goto(stage.site.url(path))
            type_in(page, label, label.lower())
            press(page, "Save")
            page.get_by_text("was saved").wait_for()
            page.wait_for_timeout(200)

    pages = {"/": "Home", "/first": form(field("Memo")), "/second": form(field("Tag"))}
    first, second, _ = stage.show(pages, task).nodes
    return pages, first.id, second.id


def test_a_price_watch_acts_below_its_limit_and_not_above_it(stage):
    stage.show(offer("$849"), buy)
    only_if(stage, "Price below 900")
    for price in ("$1,099", "1.099,00 €", "$900"):
        end = stage.run(offer(price))
        assert (end.status, stage.site.posts) == ("succeeded", [])
        assert "skipped" in end.result
        assert "done" not in end.result
    assert "is not one number" in stage.refusal(offer("Ask us"))
    assert stage.run(offer("$850"), "800 instead of 900").status == "succeeded"
    assert stage.posted(offer("899,99 €")) == [{"item": "lamp"}]
    with pytest.raises(UsageError, match="‹weight›, which it does not know"):
        only_if(stage, "weight below 3")


def test_a_node_can_depend_on_what_the_page_shows(stage):
    stage.show(offer("$5"), buy)
    only_if(stage, "the page does not show Sold out")
    assert stage.posted(offer("$5", "<p>Sold out</p>")) == []
    assert stage.posted(offer("$5")) == [{"item": "lamp"}]


def test_the_run_goes_on_without_an_optional_node_unless_it_has_sent_a_change(stage):
    pages, first, _ = two_memos(stage)
    edit(stage, SetOptional(op="set_optional", node=first, optional=True))
    assert stage.posted({"/": "Home", "/second": pages["/second"]}) == [{"tag": "tag"}]
    stage.site.posts.clear()
    stage.site.answer = lambda _: "<p>Hm.</p>"
    assert (stage.run(pages).status, len(stage.site.posts)) == ("unknown", 1)


def test_a_fallback_runs_only_when_its_node_has_failed(stage):
    pages, first, second = two_memos(stage)
    edit(stage, SetFallback(op="set_fallback", node=second, instead_of=first))
    assert stage.posted() == [{"memo": "memo"}]
    stage.site.posts.clear()
    assert stage.posted({"/": "Home", "/second": pages["/second"]}) == [{"tag": "tag"}]
    stage.site.posts.clear()
    stage.refusal({"/": "Home"})


def test_one_alternative_is_enough(stage):
    stage.show(offer("$849"), buy)
    only_if(stage, "Price below 900 or the page shows Last one")
    assert stage.posted(offer("$950")) == []
    assert len(stage.posted(offer("$950", "<p>Last one</p>"))) == 1
    assert len(stage.posted(offer("$850"))) == 2
