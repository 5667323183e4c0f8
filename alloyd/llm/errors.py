"""The ways in which a call to a model fails."""

from alloyd.errors import AlloyError


class ModelError(AlloyError):
    """The model gave no usable answer."""


class BudgetError(ModelError):
    """The job's tokens or time are used up."""


class TooLongError(ModelError):
    """The request exceeds the model's context. A shorter one may work."""


class RejectedError(ModelError):
    """The server takes no request of this form, such as one with a schema, tools or an image."""


class UnusableAnswerError(ModelError):
    """The answer was still faulty after the model was told why."""
