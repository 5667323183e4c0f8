from alloyd.tray import orders
from alloyd.tray.menu import menu
from alloyd.tray.view import TrayState


def offered(view):
    return {item.label: item.order for item in menu(view) if item.order}


def test_hindsight_needs_always_on_capture():
    assert orders.Hindsight() in offered(TrayState("capturing", capture=True)).values()
    assert orders.Hindsight() not in offered(TrayState("off")).values()


def test_suggestions_are_one_more_line_that_leads_to_them():
    some, none = offered(TrayState("off", suggestions=2)), offered(TrayState("off"))
    assert some.items() - none.items() == {("See 2 suggestions", orders.OpenStudio("/activity"))}
