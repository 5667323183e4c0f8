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
                 'site': 'http://127.0.0.1:43535'},
                {'name': 'company', 'default': 'Juniper Gate'},
                {'name': 'email', 'default': 'hello@juniper.example'},
                {'name': 'city', 'default': 'Paris'}],
)


@script.node(
    id='c5d01f4c-3c3d-4e7b-9a81-1e87d55f6320',
    name='Sign in',
    prompt={'purpose': 'Sign in, at http://127.0.0.1:43535.',
            'inputs': '\u2039username\u203a, \u2039password\u203a.',
            'outputs': 'None.',
            'preconditions': 'The site is up.',
            'steps': '1. Open http://127.0.0.1:43535/sign-in\n'
                     '2. Enter \u201c\u2039username\u203a\u201d in \u201cUsername\u201d\n'
                     '3. Enter \u201c\u2039password\u203a\u201d in \u201cPassword\u201d\n'
                     '4. Click \u201cSign in\u201d',
            'contingency': 'If something has moved or been reworded, look for what does the '
                           'same job. If a record is missing or in doubt, or a sign-in is '
                           'asked for, stop and say so.'},
    tools=['browser.open', 'browser.fill', 'browser.click'],
)
async def sign_in():
    # Open http://127.0.0.1:43535/sign-in
    yield script.step('c5d01f4c-3c3d-4e7b-9a81-1e87d55f6320', 'navigate', 'http://127.0.0.1:43535/sign-in')
    # Enter "<username>" in "Username"
    yield script.step('kevfn11hut2q44tdt0a13b1dqh', 'enter', parameter('username'))
    # Enter "<password>" in "Password"
    yield script.step('1br9wlno24iy1su1ihxz6bndn', 'enter', parameter('password'))
    # Click "Sign in"
    yield script.step('4rjs891xebfjv1r0rwp910phj3t', 'click')


@script.node(
    id='1stuzlt18inuur1akju3idb9gdj',
    name='Add a customer',
    after=['c5d01f4c-3c3d-4e7b-9a81-1e87d55f6320'],
    prompt={'purpose': 'Add a customer, at http://127.0.0.1:43535.',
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
    start=['http://127.0.0.1:43535/customers'],
    when=[{'subject': 'city', 'test': 'is not', 'value': 'Atlantis'}],
)
async def add_a_customer():
    # Click "Add customer"
    yield script.step('1stuzlt18inuur1akju3idb9gdj', 'click')
    # Enter "<company>" in "Company"
    yield script.step('idvasda8zqd24fhndfne2o3u', 'enter', parameter('company'))
    # Enter "<email>" in "Email"
    yield script.step('6o3jc0e3cp3015zondtb68r2', 'enter', parameter('email'))
    # Enter "<city>" in "City"
    yield script.step('kepokajd1eaj1ad3f891fcy50d', 'enter', parameter('city'))
    # Click "Save customer"
    yield script.step('alfa5x8qqtnr1bl8bdb1h9pm7f', 'click', commits=True)
    # Read the element as <selection>
    yield script.step('1bhqdfr1tyq2sl1d9ig3k13034hj', 'read')


@script.node(
    id='summary',
    name='Summarize',
    mode='think',
    after=['1stuzlt18inuur1akju3idb9gdj'],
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
    'c5d01f4c-3c3d-4e7b-9a81-1e87d55f6320':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
         'expect': {'url': 'http://127.0.0.1:43535/sign-in', 'headings': ['Sign in']}},
    'kevfn11hut2q44tdt0a13b1dqh':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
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
                            'rivals': ['Password']}}},
    '1br9wlno24iy1su1ihxz6bndn':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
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
                                    '\u27e6password:3c5601a3\u27e7 Alloy\u2019s practice site. Everything '
                                    'here is made up, and resets when Alloy restarts.',
                            'section': 'Sign in',
                            'region': 'form',
                            'path': '/html[1]/body[1]/main[1]/form[1]/input[2]',
                            'box': [443, 268, 394, 39],
                            'rivals': ['Username']}}},
    '4rjs891xebfjv1r0rwp910phj3t':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
         'aim': {'target': {'tag': 'button',
                            'role': 'button',
                            'name': 'Sign in',
                            'label': 'Password',
                            'attributes': {'type': 'submit'},
                            'classes': ['primary'],
                            'near': 'Password Sign in as clerk with the password '
                                    '\u27e6password:3c5601a3\u27e7 Alloy\u2019s practice site. Everything '
                                    'here is made up, and resets when Alloy restarts.',
                            'section': 'Sign in',
                            'region': 'form',
                            'path': '/html[1]/body[1]/main[1]/form[1]/button[1]',
                            'box': [443, 322, 394, 39]}},
         'expect': {'requests': [{'method': 'POST',
                                  'url': 'http://127.0.0.1:43535/sign-in',
                                  'status': 303,
                                  'kind': 'page'}],
                    'url': 'http://127.0.0.1:43535/customers',
                    'headings': ['Customers']},
         'signs_in': True},
    '1stuzlt18inuur1akju3idb9gdj':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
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
         'expect': {'url': 'http://127.0.0.1:43535/customers/new',
                    'headings': ['Add a customer']}},
    'idvasda8zqd24fhndfne2o3u':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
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
                            'rivals': ['Email', 'City', 'Plan', 'Newsletter']}}},
    '6o3jc0e3cp3015zondtb68r2':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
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
                            'rivals': ['Company', 'City', 'Plan', 'Newsletter']}}},
    'kepokajd1eaj1ad3f891fcy50d':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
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
                            'rivals': ['Company', 'Email', 'Plan', 'Newsletter']}}},
    'alfa5x8qqtnr1bl8bdb1h9pm7f':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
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
                                  'url': 'http://127.0.0.1:43535/customers/new',
                                  'status': 303,
                                  'kind': 'page'}],
                    'url': 'http://127.0.0.1:43535/customers/308',
                    'headings': ['Juniper Gate'],
                    'messages': [{'text': 'Juniper Gate was added.', 'tone': 'good'}]}},
    '1bhqdfr1tyq2sl1d9ig3k13034hj':
        {'tab': 85490780,
         'site': 'http://127.0.0.1:43535',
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
