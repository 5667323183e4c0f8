"""Everyday sentences over several workflows. The expected readings are model-labelled."""

from datetime import date

import pytest

from alloyd.adapting.reader import NotUnderstood, Settled, Unsure, adapt, read
from alloyd.errors import UsageError
from support.actions import choose, compiled, enter, go, save

TODAY = date(2031, 3, 10)


def pick(label, *options):
    action = choose(label, options[0])
    return action.but(target=action.target.but(options=options))


CLIENT = compiled(
    enter("Company", "Harbour Light Books"),
    enter("Email", "post@harbour.example"),
    enter("City", "Bergen"),
    pick("Plan", "Basic", "Plus", "Pay as you go"),
    enter("Licences", "3"),
    enter("Start date", "28/02/2031"),
    save(),
)
FLIGHT = compiled(
    go("https://flights.example/"),
    enter("From", "Dublin"),
    enter("To", "Vienna"),
    enter("Departure date", "2011-10-11"),
    enter("Adults", "2"),
    enter("Children", "1"),
    pick("Cabin", "Economy", "Premium economy", "Business"),
)
TICKET = compiled(
    enter("First name", "Mina"),
    enter("Last name", "Okafor"),
    enter("Note", "printer is out of toner"),
    enter("Amount", "12.50"),
    enter("Phone", "020 7946 0011"),
    pick("Priority", "Low", "Normal", "High"),
    save(),
)
SHOP = compiled(go("/"), enter("Search", "garden hose"))
SETTLED = [
    (CLIENT, "I'd like Lyon instead of Bergen", {"city": "Lyon"}),
    (CLIENT, "Hi, can you please put Lyon rather than Bergen? Thanks!", {"city": "Lyon"}),
    (CLIENT, "How about Cape Town instead of Bergen", {"city": "Cape Town"}),
    (CLIENT, "The Hague instead of Bergen", {"city": "The Hague"}),
    (CLIENT, "new york instead of bergen", {"city": "New York"}),
    (CLIENT, "Mexico City instead of Bergen this time", {"city": "Mexico City"}),
    (CLIENT, "St. Louis instead of Bergen.", {"city": "St. Louis"}),
    (CLIENT, "Not Bergen but Lyon", {"city": "Lyon"}),
    (CLIENT, "Don't use Bergen, use Lyon", {"city": "Lyon"}),
    (CLIENT, "Bergen should be Lyon", {"city": "Lyon"}),
    (CLIENT, "swap Bergen for Lyon", {"city": "Lyon"}),
    (CLIENT, "Change the city from Bergen to Lyon", {"city": "Lyon"}),
    (CLIENT, "The city is Lyon, not Bergen", {"city": "Lyon"}),
    (CLIENT, "Use Lyon as the city", {"city": "Lyon"}),
    (CLIENT, "For the city, use Lyon", {"city": "Lyon"}),
    (CLIENT, "make the city Lyon", {"city": "Lyon"}),
    (CLIENT, "the new city is Lyon", {"city": "Lyon"}),
    (CLIENT, "chnage the ctiy to Lyon", {"city": "Lyon"}),
    (CLIENT, "Lyon insted of Bergen", {"city": "Lyon"}),
    (CLIENT, "CHANGE THE CITY TO LYON", {"city": "LYON"}),
    (CLIENT, "set city to san luis obispo please", {"city": "San Luis Obispo"}),
    (CLIENT, "city = Portland, Oregon", {"city": "Portland, Oregon"}),
    (CLIENT, "Change the company to Farm to Table", {"company": "Farm to Table"}),
    (CLIENT, "Set the company to Reed, Vale and Co", {"company": "Reed, Vale and Co"}),
    (CLIENT, "company: Studio 54", {"company": "Studio 54"}),
    (
        CLIENT,
        "company Fish & Chips Ltd, city Hull",
        {"company": "Fish & Chips Ltd", "city": "Hull"},
    ),
    (CLIENT, "set city to lyon, plan to plus", {"city": "Lyon", "plan": "Plus"}),
    (CLIENT, "City: Lyon; Licences: 8", {"city": "Lyon", "licences": "8"}),
    (CLIENT, "move them to pay as you go", {"plan": "Pay as you go"}),
    (CLIENT, "Plus plan with twenty-five licences", {"plan": "Plus", "licences": "25"}),
    (CLIENT, "change the number of licences to 7", {"licences": "7"}),
    (CLIENT, "increase the licences to 10", {"licences": "10"}),
    (CLIENT, "five instead of three", {"licences": "5"}),
    (CLIENT, "their e-mail address is a.b@vale.example", {"email": "a.b@vale.example"}),
    (CLIENT, "send it to jo@vale.example, thanks", {"email": "jo@vale.example"}),
    (CLIENT, "starting June 3rd, 2031", {"start_date": "03/06/2031"}),
    (CLIENT, "the start date should be tomorrow", {"start_date": "11/03/2031"}),
    (CLIENT, "Leave the plan alone and set the city to Lyon", {"city": "Lyon"}),
    (CLIENT, "Don't change the city, just make it 6 licences", {"licences": "6"}),
    (CLIENT, "same company but 9 licences", {"licences": "9"}),
    (CLIENT, "clear the email", {"email": ""}),
    (FLIGHT, "fly from Cork to Graz", {"from": "Cork", "to": "Graz"}),
    (FLIGHT, "swap Dublin and Vienna", {"from": "Vienna", "to": "Dublin"}),
    (FLIGHT, "We're going to Graz instead of Vienna", {"to": "Graz"}),
    (FLIGHT, "3 adults and 2 children", {"adults": "3", "children": "2"}),
    (FLIGHT, "premium economy please", {"cabin": "Premium economy"}),
    (FLIGHT, "Business rather than economy", {"cabin": "Business"}),
    (FLIGHT, "go on 5 Jan 2032", {"departure_date": "2032-01-05"}),
    (FLIGHT, '"09/17/2013" instead of "10/11/2011"', {"departure_date": "2013-09-17"}),
    (FLIGHT, '"03/04/2013" instead of "10/11/2011"', {"departure_date": "2013-03-04"}),
    (FLIGHT, '"Ann "Annie" Lee" instead of "Dublin"', {"from": 'Ann "Annie" Lee'}),
    (TICKET, "first name Jo, last name van Dijk", {"first_name": "Jo", "last_name": "van Dijk"}),
    (TICKET, "her surname is O'Neill", {"last_name": "O'Neill"}),
    (TICKET, "make it high priority", {"priority": "High"}),
    (TICKET, "set the note to the screen is cracked", {"note": "the screen is cracked"}),
    (TICKET, "note: ring twice and wait", {"note": "ring twice and wait"}),
    (TICKET, "note: no signal, priority: high", {"note": "no signal", "priority": "High"}),
    (TICKET, "the amount is 40.25", {"amount": "40.25"}),
    (TICKET, "phone is 020 7946 0555", {"phone": "020 7946 0555"}),
    (SHOP, "search for lawn mower", {"search": "lawn mower"}),
    (SHOP, "rake instead of garden hose", {"search": "rake"}),
    (SHOP, "now do Gardena Classic", {"search": "Gardena Classic"}),
]
LIKELIEST = [
    (CLIENT, "They have relocated to Lyon", {"city": "Lyon"}),
    (CLIENT, "Lyon", {"city": "Lyon"}),
    (CLIENT, "Lyon instead of Burgen", {"city": "Lyon"}),
    (CLIENT, "change the plan to pluz", {"plan": "Plus"}),
    (CLIENT, "Is the city Lyon?", {"city": "Lyon"}),
    (FLIGHT, "make it 4", {"adults": "4"}),
    (TICKET, "change the name to Jo", {"first_name": "Jo"}),
]
NOT_SETTLED = [
    *(
        (CLIENT, sentence)
        for sentence in (
            "Do not set the city to Lyon",
            "Never use Lyon instead of Bergen",
            "Do not change Bergen to Lyon",
            "change the city back",
            "the city looks odd",
            "Definitely not Bergen",
            "anywhere but Bergen",
            "Bergen instead of Lyon",
            "the city is wrong",
            "the city is misspelled",
            "The city isn't Lyon",
            "change the city to their home town",
            "change the city to Lyon if they agree",
            "change the city to Lyon or Nice",
            "change the city to Lyon and phone them",
            "change the city to Lyon on Monday",
            "change the company to pizza to go",
            "change the country to France",
            "Book Depot instead of Harbour Light Books",
            "add 2 licences",
            "2 more licences",
            "double the licences",
            "increase licences by 2",
            "change the plan to Gold",
            "a cheaper plan",
            "not the Plus plan",
            "end on 14 May 2031",
            "set the city to Lyon and the city to Nice",
            "purple monkey dishwasher",
            "thanks",
        )
    ),
    (FLIGHT, "change it to Graz"),
    (FLIGHT, "the departure date is 03/04/2032"),
    (TICKET, "set the note to ring twice and make it urgent"),
    (TICKET, "change the note to something shorter"),
    (SHOP, "what does this do?"),
]


def changes(workflow, sentence):
    return dict(adapt(workflow, sentence, TODAY).defaults().items() - workflow.defaults().items())


def only_text(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(("workflow", "sentence", "expected"), SETTLED, ids=only_text)
def test_an_everyday_sentence_is_settled(workflow, sentence, expected):
    assert changes(workflow, sentence) == expected


@pytest.mark.parametrize(("workflow", "sentence", "expected"), LIKELIEST, ids=only_text)
def test_the_likeliest_reading_is_offered_and_can_be_given_back(workflow, sentence, expected):
    result = read(workflow, sentence, TODAY)
    assert isinstance(result, Unsure)
    assert changes(workflow, result.likeliest) == expected


@pytest.mark.parametrize(("workflow", "sentence"), NOT_SETTLED, ids=only_text)
def test_a_sentence_with_no_safe_reading_is_asked_back(workflow, sentence):
    assert not isinstance(read(workflow, sentence, TODAY), Settled)


def test_no_reading_is_offered_that_ignores_a_negation():
    assert isinstance(read(CLIENT, "Don't change the city to Lyon"), NotUnderstood)


def test_a_date_that_stands_only_in_a_label_is_not_replaced():
    with pytest.raises(UsageError, match="does not occur"):
        adapt(
            compiled(enter("Day, such as 01/31/2020", "2031-03-04")), '"x" instead of "01/31/2020"'
        )
