"""Sets a field through its widget: a list, a calendar, a slider, a stepper or segments."""
