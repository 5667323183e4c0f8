#!/usr/bin/env python3
"""An Alloy workflow. It needs the `alloyd` package and a browser, but no daemon.

Run it with --help for its parameters, and for the variables that its secrets come from.
Each function is a node, and yields its steps in order.
"""

from alloyd.runner.standalone import Script, output, parameter

script = Script(
    'Add a customer',
    parameters=[{'name': 'username', 'default': 'clerk'},
                {'name': 'password',
                 'kind': 'secret',
                 'secret': 'password',
                 'site': 'http://127.0.0.1:33853'},
                {'name': 'company', 'default': 'Juniper Gate'},
                {'name': 'email', 'default': 'hello@juniper.example'},
                {'name': 'city', 'default': 'Paris'}],
)


@script.node(
    id='b46736f6-7199-4f67-913f-290ff8ec3f59',
    name='Sign in',
    prompt={'purpose': 'Sign in, at http://127.0.0.1:33853.',
            'inputs': '\u2039username\u203a, \u2039password\u203a.',
            'outputs': 'None.',
            'preconditions': 'The site is up.',
            'steps': '1. Open http://127.0.0.1:33853/sign-in\n'
                     '2. Enter \u201c\u2039username\u203a\u201d in \u201cUsername\u201d\n'
                     '3. Enter \u201c\u2039password\u203a\u201d in \u201cPassword\u201d\n'
                     '4. Click \u201cSign in\u201d',
            'contingency': 'If something has moved or been reworded, look for what does the '
                           'same job. If a record is missing or in doubt, or a sign-in is '
                           'asked for, stop and say so.'},
    tools=['browser.open', 'browser.fill', 'browser.click'],
    browser={'language': 'en-US', 'zone': 'UTC', 'width': 1280, 'height': 720},
)
async def sign_in():
    # Open http://127.0.0.1:33853/sign-in
    yield script.step('b46736f6-7199-4f67-913f-290ff8ec3f59', 'navigate', 'http://127.0.0.1:33853/sign-in')
    # Enter "<username>" in "Username"
    yield script.step('vndotmzozozg15kzdz3l6y8u4', 'enter', parameter('username'))
    # Enter "<password>" in "Password"
    yield script.step('77klyx1oevkbv16c69p0bjfdoj', 'enter', parameter('password'))
    # Click "Sign in"
    yield script.step('cq6h45wijkj99y1lwf9t7gvg', 'click')


@script.node(
    id='11vu0o5fkqxeq1awyj2519pck90',
    name='Add a customer',
    after=['b46736f6-7199-4f67-913f-290ff8ec3f59'],
    prompt={'purpose': 'Add a customer, at http://127.0.0.1:33853.',
            'inputs': '\u2039company\u203a, \u2039email\u203a, \u2039city\u203a.',
            'outputs': '\u2039new_id\u203a, \u2039selection\u203a.',
            'preconditions': 'The page is as the task before left it.',
            'steps': '1. Click \u201cAdd customer\u201d\n'
                     '2. Enter \u201c\u2039company\u203a\u201d in \u201cCompany\u201d\n'
                     '3. Enter \u201c\u2039email\u203a\u201d in \u201cEmail\u201d\n'
                     '4. Enter \u201c\u2039city\u203a\u201d in \u201cCity\u201d\n'
                     '5. Click \u201cSave customer\u201d\n'
                     '6. Read the element as \u2039selection\u203a',
            'contingency': 'If something has moved or been reworded, look for what does the '
                           'same job. If a record is missing or in doubt, or a sign-in is '
                           'asked for, stop and say so. Never send a change twice. Success '
                           'looked like \u201cJuniper Gate was added.\u201d.'},
    tools=['browser.click', 'browser.fill', 'browser.read'],
    start=['http://127.0.0.1:33853/customers'],
    when=[{'subject': 'city', 'test': 'is not', 'value': 'Atlantis', 'is_literal': True}],
    browser={'language': 'en-US', 'zone': 'UTC', 'width': 1280, 'height': 720},
)
async def add_a_customer():
    # Click "Add customer"
    yield script.step('11vu0o5fkqxeq1awyj2519pck90', 'click')
    # Enter "<company>" in "Company"
    yield script.step('uhumgw1p3nz8hxxnpwo1c5tey3', 'enter', parameter('company'))
    # Enter "<email>" in "Email"
    yield script.step('14jeautvhzxony3f9zbyly2h', 'enter', parameter('email'))
    # Enter "<city>" in "City"
    yield script.step('b3xz62p658qd158ab72x2710l', 'enter', parameter('city'))
    # Click "Save customer"
    yield script.step('3ssfdc1nh0jsg1k8kg6b1ntcue8', 'click', commits=True)
    # Read the element as <selection>
    yield script.step('ja0h36zemwur1wzbxiexwpsyy', 'read')


@script.node(
    id='summary',
    name='Summarize',
    mode='think',
    after=['11vu0o5fkqxeq1awyj2519pck90'],
    prompt={'purpose': 'Tell the user what was found and what was changed.',
            'inputs': '\u2039selection\u203a.',
            'outputs': 'A short answer that names its sources.',
            'preconditions': 'Every other task has finished.',
            'steps': "1. Gather each task's outputs.\n"
                     '2. State them plainly, with the site of each.',
            'contingency': 'If an output is missing, say so. Never fill a gap with a guess.'},
)
async def summarize():
    """It has no steps: its prompt says what it does."""


# Each step's element, and what followed it.
SHOWN = {
    'b46736f6-7199-4f67-913f-290ff8ec3f59':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'expect': {'url': 'http://127.0.0.1:33853/sign-in', 'headings': ['Sign in']}},
    'vndotmzozozg15kzdz3l6y8u4':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'aim': {'target': {'tag': 'input',
                            'family': 'field',
                            'role': 'textbox',
                            'name': 'Username',
                            'label': 'Username',
                            'attributes': {'id': 'username',
                                           'name': 'username',
                                           'autocomplete': 'username'},
                            'near': 'Username Password',
                            'section': 'Sign in',
                            'region': 'form',
                            'path': '/html[1]/body[1]/main[1]/form[1]/input[1]',
                            'box': [443, 187, 394, 39],
                            'rivals': ['Password']}},
         'tabbed': True},
    '77klyx1oevkbv16c69p0bjfdoj':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'aim': {'target': {'tag': 'input',
                            'family': 'field',
                            'role': 'textbox',
                            'name': 'Password',
                            'label': 'Password',
                            'attributes': {'id': 'password',
                                           'name': 'password',
                                           'type': 'password',
                                           'autocomplete': 'current-password'},
                            'near': 'Password Sign in as clerk with the password '
                                    '\u27e6password:0fe1ba8b\u27e7 Alloy\u2019s practice site. Everything '
                                    'here is made up, and resets when Alloy restarts.',
                            'section': 'Sign in',
                            'region': 'form',
                            'path': '/html[1]/body[1]/main[1]/form[1]/input[2]',
                            'box': [443, 268, 394, 39],
                            'rivals': ['Username']}},
         'tabbed': True},
    'cq6h45wijkj99y1lwf9t7gvg':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'aim': {'target': {'tag': 'button',
                            'role': 'button',
                            'name': 'Sign in',
                            'label': 'Password',
                            'attributes': {'type': 'submit'},
                            'classes': ['primary'],
                            'near': 'Password Sign in as clerk with the password '
                                    '\u27e6password:0fe1ba8b\u27e7 Alloy\u2019s practice site. Everything '
                                    'here is made up, and resets when Alloy restarts.',
                            'section': 'Sign in',
                            'region': 'form',
                            'path': '/html[1]/body[1]/main[1]/form[1]/button[1]',
                            'box': [443, 322, 394, 39]}},
         'expect': {'requests': [{'method': 'POST',
                                  'url': 'http://127.0.0.1:33853/sign-in',
                                  'status': 303,
                                  'kind': 'page'}],
                    'url': 'http://127.0.0.1:33853/customers',
                    'headings': ['Customers']},
         'signs_in': True},
    '11vu0o5fkqxeq1awyj2519pck90':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'aim': {'target': {'tag': 'a',
                            'role': 'link',
                            'name': 'Add customer',
                            'label': 'Customers',
                            'attributes': {'href': '/customers/new'},
                            'classes': ['button', 'primary'],
                            'near': 'Customers Search',
                            'section': 'Customers',
                            'region': 'main',
                            'path': '/html[1]/body[1]/main[1]/div[1]/a[1]',
                            'box': [947, 85, 143, 39],
                            'rivals': ['Search', 'Amber Kiln Pottery', 'Blue Heron Books',
                                       'Copper Finch Cycles', 'Driftwood Lane Bakery',
                                       'Elm and Anchor Hotel', 'Foxglove Print Works',
                                       'Granite Owl Coffee']}},
         'expect': {'url': 'http://127.0.0.1:33853/customers/new',
                    'headings': ['Add a customer']}},
    'uhumgw1p3nz8hxxnpwo1c5tey3':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'aim': {'target': {'tag': 'input',
                            'family': 'field',
                            'role': 'textbox',
                            'name': 'Company',
                            'label': 'Company',
                            'attributes': {'id': 'company',
                                           'name': 'company',
                                           'autocomplete': 'off'},
                            'near': 'Company Email',
                            'section': 'Add a customer',
                            'region': 'form',
                            'path': '/html[1]/body[1]/main[1]/form[1]/input[1]',
                            'box': [443, 187, 394, 39],
                            'rivals': ['Email', 'City', 'Plan', 'Newsletter']}},
         'tabbed': True},
    '14jeautvhzxony3f9zbyly2h':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'aim': {'target': {'tag': 'input',
                            'family': 'field',
                            'role': 'textbox',
                            'name': 'Email',
                            'label': 'Email',
                            'attributes': {'id': 'email',
                                           'name': 'email',
                                           'type': 'email',
                                           'autocomplete': 'off'},
                            'near': 'Email City',
                            'section': 'Add a customer',
                            'region': 'form',
                            'path': '/html[1]/body[1]/main[1]/form[1]/input[2]',
                            'box': [443, 268, 394, 39],
                            'rivals': ['Company', 'City', 'Plan', 'Newsletter']}},
         'tabbed': True},
    'b3xz62p658qd158ab72x2710l':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'aim': {'target': {'tag': 'input',
                            'family': 'field',
                            'role': 'textbox',
                            'name': 'City',
                            'label': 'City',
                            'attributes': {'id': 'city', 'name': 'city', 'autocomplete': 'off'},
                            'near': 'City Plan',
                            'section': 'Add a customer',
                            'region': 'form',
                            'path': '/html[1]/body[1]/main[1]/form[1]/input[3]',
                            'box': [443, 349, 394, 39],
                            'rivals': ['Company', 'Email', 'Plan', 'Newsletter']}},
         'tabbed': True},
    '3ssfdc1nh0jsg1k8kg6b1ntcue8':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'aim': {'target': {'tag': 'button',
                            'role': 'button',
                            'name': 'Save customer',
                            'label': 'Newsletter',
                            'attributes': {'type': 'submit'},
                            'classes': ['primary'],
                            'near': 'Newsletter Alloy\u2019s practice site. Everything here is made '
                                    'up, and resets when Alloy restarts.',
                            'section': 'Add a customer',
                            'region': 'form',
                            'path': '/html[1]/body[1]/main[1]/form[1]/button[1]',
                            'box': [443, 520, 394, 39],
                            'rivals': ['Customers', 'Invoices', 'Sign out']}},
         'made_up': [{'name': 'new_id', 'source': 'address', 'after': 'customers/'}],
         'expect': {'requests': [{'method': 'POST',
                                  'url': 'http://127.0.0.1:33853/customers/new',
                                  'status': 303,
                                  'kind': 'page'}],
                    'url': 'http://127.0.0.1:33853/customers/308',
                    'headings': ['Juniper Gate'],
                    'messages': [{'text': 'Juniper Gate was added.', 'tone': 'good'}],
                    'carries': [{'method': 'POST',
                                 'route': '/customers/new',
                                 'fields': ['company'],
                                 'value': [{'kind': 'parameter', 'name': 'company'}],
                                 'was': 'Juniper Gate'},
                                {'method': 'POST',
                                 'route': '/customers/new',
                                 'fields': ['email'],
                                 'value': [{'kind': 'parameter', 'name': 'email'}],
                                 'was': 'hello@juniper.example'},
                                {'method': 'POST',
                                 'route': '/customers/new',
                                 'fields': ['city'],
                                 'value': [{'kind': 'parameter', 'name': 'city'}],
                                 'was': 'Tokyo'}]}},
    'ja0h36zemwur1wzbxiexwpsyy':
        {'tab': 1606736447,
         'site': 'http://127.0.0.1:33853',
         'aim': {'target': {'tag': 'p',
                            'family': 'text',
                            'role': 'status',
                            'name': 'Juniper Gate was added.',
                            'label': 'Lantern Supply Customers Invoices Sign out',
                            'classes': ['notice', 'success'],
                            'near': 'Lantern Supply Customers Invoices Sign out Juniper Gate',
                            'region': 'main',
                            'path': '/html[1]/body[1]/main[1]/p[1]',
                            'box': [420, 85, 440, 43],
                            'rivals': ['Customers', 'Invoices', 'Sign out']}},
         'saves': 'selection'},
}

if __name__ == "__main__":
    script.main(SHOWN)
