"""A mypy plugin: `model.but(...)` takes the model's own fields, each with its declared type."""

from mypy.nodes import ARG_NAMED_OPT, Var
from mypy.plugin import Plugin
from mypy.subtypes import find_member
from mypy.types import Instance, TypeVarType, get_proper_type

FROZEN = "alloyd.domain.base.Frozen"


def signature_of_but(context):
    model = get_proper_type(context.type)
    if isinstance(model, TypeVarType):
        model = get_proper_type(model.upper_bound)
    if not isinstance(model, Instance) or not model.type.has_base(FROZEN):
        return context.default_signature
    fields = {
        name: find_member(name, model, model)
        for base in model.type.mro
        if base.has_base(FROZEN) and base.fullname != FROZEN
        for name, symbol in base.names.items()
        if isinstance(symbol.node, Var) and not symbol.plugin_generated
    }
    return context.default_signature.copy_modified(
        arg_names=list(fields),
        arg_types=list(fields.values()),
        arg_kinds=[ARG_NAMED_OPT] * len(fields),
    )


class CheckedCopies(Plugin):
    def get_method_signature_hook(self, fullname):
        return signature_of_but if fullname.endswith(".but") else None


def plugin(_version):
    return CheckedCopies
