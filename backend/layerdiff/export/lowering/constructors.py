"""Turns the tree of modules into units that build it again."""

from layerdiff.catalog.members import attribute_names
from layerdiff.export import allowed, program
from layerdiff.export.lowering import identities
from layerdiff.export.lowering.events import note_at
from layerdiff.export.lowering.members import Member, Tree, is_dictionary
from layerdiff.export.lowering.operations import layer_term
from layerdiff.export.lowering.recipes import Recipes
from layerdiff.export.lowering.terms import Terms
from layerdiff.export.program import (
    SELF,
    Action,
    Form,
    Routine,
    Step,
    Term,
    Unit,
    attribute,
    call,
    constant,
    dotted,
    keyword,
)
from layerdiff.graph.nodes import Kind
from layerdiff.projection import layers
from layerdiff.projection.choices import leaves
from layerdiff.projection.classes import MODULE
from layerdiff.projection.symbols import is_constant
from layerdiff.projection.trace import Site
from layerdiff.projection.values import Choice, Module, Parameter, Sometimes, Symbol, Tensor, Value

_LONG_RECIPE = 30
_PLACEHOLDER = call(dotted("torch.nn.modules.linear.Identity"))


class Builder(Terms):
    def __init__(self, tree: Tree, recipes: Recipes, routines: dict[Module, list[Routine]]) -> None:
        self.tree, self.recipes, self.routines = tree, recipes, routines
        self.constructors: dict[Module, Routine] = {}
        self.ties: dict[Module, list[Step]] = {}
        """What each class assigns once all that it holds is built."""
        self.built: set[Module] = set()
        self.current = tree.root
        """The innermost class whose constructor is being written."""

    def known(self, value: Value) -> Term | None:
        return None

    def dynamic(self, value: Symbol | Tensor | Parameter | Module | Choice) -> Term:
        """For the arguments of torch's layers, which may be layers themselves."""
        if not isinstance(value, Module):
            return self._exact(value, self.site)
        home = self.tree.homes.get(value)
        if home and value in self.built and home.holder is self.current and not home.entry:
            return self.tree.home_path(self.current, value)
        is_elsewhere = home is not None and not home.is_inherited
        if is_elsewhere or value.cls or value.assignments or not layers.is_leaf(value):
            return self.unknown("a torch layer is given a module that cannot be rebuilt in place")
        return layer_term(self, value)

    def unit(self, module: Module) -> Unit:
        is_class = self._is_class(module)
        constructor, outer = Routine("__init__"), self.current
        if is_class:
            self.current, self.constructors[module] = module, constructor
        self.move_to(module.layer_site or module.site)
        members = self.tree.members[module]
        if module.open or module.layer is None:
            base = self.unknown(
                f"{_title(module)} is not expanded: {module.open or 'it is unknown'}"
            )
        elif layers.is_leaf(module):
            base = layer_term(self, module)
        elif module.layer.type == MODULE:
            base = call(dotted(MODULE))
        else:
            base, members = self._container(module, members)
        for member in members:
            self._assign(member, constructor.body, SELF)
        constructor.body += self.ties.pop(module, [])
        self.current = outer
        arguments = {name: item.value.key for name, item in module.arguments.items()}
        routines = self.routines.get(module, [])
        names = {str(member.key) for member in self.tree.members[module] if _is_registered(member)}
        names.update(attribute_names(module.layer) if module.layer else ())
        names.update(map(str, module.inherited.slots), module.options)
        name = _title(module)
        if not is_class and str(key := self.tree.homes[module].key).isidentifier():
            name = str(key).title().replace("_", "")
        return Unit(name, base, constructor, routines, not is_class, arguments, names)

    def _is_class(self, module: Module) -> bool:
        return module.cls is not None or module is self.tree.root

    def _container(self, module: Module, members: list[Member]) -> tuple[Term, list[Member]]:
        """The call that makes it with its first entries, and the members that remain."""
        assert module.layer
        kind = self.outside(module.layer.type)
        is_sequence = module.layer.type.endswith("Sequential")
        if module.layer.type.endswith(("List", "Sequential")) and members:
            if is_sequence and isinstance(members[0].key, str):
                return self._by_name(kind, module, members)
            strays = (place for place, member in enumerate(members) if member.key != place)
            count = next(strays, len(members))
            entries = tuple(map(self._entry, members[:count]))
            listed = entries if is_sequence else (Term(Form.LIST, parts=entries),)
            return call(kind, *listed), members[count:]
        return (
            self._by_name(kind, module, members) if is_dictionary(module) else (call(kind), members)
        )

    def _by_name(
        self, kind: Term, module: Module, members: list[Member]
    ) -> tuple[Term, list[Member]]:
        are_entries = all(isinstance(member.key, str) and member.entry for member in members)
        if module.cls or not (members and are_entries):
            return call(kind), members
        pairs = (part for member in members for part in (constant(member.key), self._entry(member)))
        entries = Term(Form.DICT, parts=tuple(pairs))
        is_ordered = not is_dictionary(module)
        return call(kind, call(dotted(program.ORDERED), entries) if is_ordered else entries), []

    def _entry(self, member: Member) -> Term:
        value = member.value
        if isinstance(value, Module | Parameter) and self.tree.homes.get(value) is not member:
            self._tie(member)
            return _PLACEHOLDER if isinstance(value, Module) else constant(None)
        if isinstance(value, Module):
            return self._module(value)
        if isinstance(value, Parameter):
            return self._parameter(value)
        return constant(None) if value is None else self._unbuilt(member)

    def _module(self, module: Module) -> Term:
        if self.tree.is_unit(module):
            term = Term(Form.BUILD, value=self.unit(module))
        else:
            self.move_to(module.site)
            term = layer_term(self, module)
            if module.open:
                term = self.unknown(f"{_title(module)} is not expanded: {module.open}")
            ties = self.ties.setdefault(self.current, [])
            for member in self.tree.members[module]:
                self._assign(member, ties, self.tree.home_path(self.current, module))
        self.built.add(module)
        return term

    def _assign(self, member: Member, steps: list[Step], holder: Term) -> None:
        value, module, key = member.value, member.holder, member.key
        self.move_to(self._site(member))
        is_shared = (
            isinstance(value, Module | Parameter) and self.tree.homes.get(value) is not member
        )
        read = identities.member_read(value)
        if member.is_inherited:
            self._alter(member, is_shared)
            return
        if not isinstance(key, str | int):
            term = self.unknown("the name of this member is symbolic")
        elif isinstance(key, int):
            term = call(attribute(holder, "add_module"), constant(str(key)), self._entry(member))
            steps.append(Step(Action.ASSIGN, term))
            return
        elif (is_shared and not member.entry) or (read and _is_layer(read[0])):
            self._tie(member)
            return
        elif member.registration:
            term = self._buffer(member, steps)
            steps.append(Step(Action.ASSIGN, _registering(member, holder, term)))
            return
        elif isinstance(value, Module) or member.is_saved:
            term = self._entry(member)
        elif _may_be_module(member):
            term = self._unbuilt(member)
        elif (
            member in self.tree.needed
            or isinstance(value, Parameter)
            or _is_read_by_torch(module, key)
        ):
            term = self._exact(value, self.site, steps)
        else:
            return
        steps.append(Step(Action.ASSIGN, term, member.term(holder)))

    def _alter(self, member: Member, is_shared: bool) -> None:
        """Repeats what the repository's code does to a module that a torch layer has made."""
        if isinstance(member.value, Module) and not is_shared:
            path = self.tree.home_path(self.current, member.value)
            for inner in self.tree.members[member.value]:
                self._assign(inner, self.ties.setdefault(self.current, []), path)

    def _buffer(self, member: Member, steps: list[Step]) -> Term:
        value = member.value
        site = value.site if isinstance(value, Parameter) else self.site
        if member.is_saved:
            recipe = self.recipes.exact(value, site)
            if recipe.value.obstacle or len(recipe.steps) > _LONG_RECIPE:
                return self.recipes.first_value(value, site)
        return self._exact(value, site, steps)

    def _site(self, member: Member) -> Site:
        history = member.holder.assignments.get(member.key)
        return history[-1][1] if history else member.holder.site

    def _tie(self, member: Member) -> None:
        """A second name for a module or weight, given by the innermost class that holds both."""
        tree, value = self.tree, member.value
        if value is tree.root:
            source = Member(tree.root, "", value)
        elif isinstance(value, Module | Parameter):
            source = tree.homes[value]
        else:
            owner, name = identities.member_read(value) or (None, "")
            assert isinstance(owner, Module)
            source = Member(owner, name, value)
        site = self._site(member)
        is_stale = isinstance(value, Symbol) and source.key in source.holder.assignments
        if is_stale or not (source.holder is tree.root or source.holder in tree.homes):
            message = "this is tied to a weight that the model no longer holds"
            failure = Term(Form.UNKNOWN, value=note_at(site, message))
            self.ties.setdefault(self.current, []).append(Step(Action.ASSIGN, failure))
            return
        lineages = zip(tree.lineage(member.holder), tree.lineage(source.holder), strict=False)
        common = [one for one, other in lineages if one is other and self._is_class(one)][-1]
        shared = SELF if value is tree.root else source.term(tree.home_path(common, source.holder))
        target = member.term(tree.home_path(common, member.holder))
        step = Step(Action.ASSIGN, shared, target)
        if member.registration:
            step = Step(Action.ASSIGN, _registering(member, target.parts[0], shared))
        self.ties.setdefault(common, []).append(step)

    def _parameter(self, parameter: Parameter) -> Term:
        is_trained = parameter.arguments.get("requires_grad")
        options = []
        if is_trained and is_trained.value.key == "False":
            options.append(keyword("requires_grad", constant(False)))
        return call(
            dotted(allowed.PARAMETER), self.recipes.first_value(parameter, parameter.site), *options
        )

    def _exact(self, value: Value, site: Site, steps: list[Step] | None = None) -> Term:
        if is_constant(value):
            return self.term(value)
        recipe = self.recipes.exact(value, site)
        if steps is None:
            return program.as_one_term(recipe.steps, recipe.value) or self.unknown(
                "this argument is computed in several steps"
            )
        self.constructors[self.current].names |= recipe.names
        steps += recipe.steps
        return recipe.value

    def _unbuilt(self, member: Member) -> Term:
        value = member.value
        self.move_to(self._site(member))
        if isinstance(value, Sometimes):
            condition = value.conditions[0]
            return self.unknown(
                f"what is built depends on {condition.test.text}, which is symbolic"
            )
        if isinstance(value, Choice):
            test = value.condition.test.text
            return self.unknown(f"what is built depends on {test}, which is symbolic")
        if isinstance(value, Symbol) and value.origin:
            self.move_to(value.origin.site)
            return self.unknown(f"{value.origin.callee.text} is not expanded")
        return self.unknown(f"what {member.key} holds is symbolic")


def _is_registered(member: Member) -> bool:
    return isinstance(member.value, Module | Parameter) or member.registration is not None


def _is_layer(value: Value) -> bool:
    return isinstance(value, Module) and layers.is_leaf(value)


def _title(module: Module) -> str:
    return module.type.rpartition(".")[2]


def _may_be_module(member: Member) -> bool:
    value = member.value
    if isinstance(value, Choice):
        return any(isinstance(leaf, Module | Parameter) for leaf in leaves(value))
    declaration = value.declaration if isinstance(value, Symbol) else None
    return declaration is not None and declaration.kind is Kind.OPAQUE


def _registering(member: Member, holder: Term, tensor: Term) -> Term:
    options = () if member.is_saved else (keyword("persistent", constant(False)),)
    return call(attribute(holder, "register_buffer"), constant(member.key), tensor, *options)


def _is_read_by_torch(module: Module, name: str) -> bool:
    """Whether an attribute that the repository sets is one of a torch layer's own."""
    assert module.layer
    own = {*attribute_names(module.layer), *module.inherited.slots, *module.options}
    return layers.is_leaf(module) and (name in own or module.cls is None) and name[:1] != "_"
