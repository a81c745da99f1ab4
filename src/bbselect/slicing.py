"""Choose a part of a pipeline, as `--from-nodes`, `--nodes`, `--tags` and their like do."""

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any

from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from bbselect.errors import InputError, listing, unknown

_context: ContextVar[KedroContext] = ContextVar("context")


class SliceablePipeline(Pipeline):
    """A pipeline of which any part can be run on the results that an earlier run has stored.

    It differs from Kedro's in three ways. A node can be named without its namespace. A misspelt
    name gets a short message. And a part also gets the nodes that compute its in-memory inputs,
    because no earlier run can have left those behind.
    """

    def __add__(self, other: Any) -> Pipeline:
        # A session adds the requested pipelines to an empty one, and then filters the sum.
        total = super().__add__(other)
        return total if total is NotImplemented else SliceablePipeline(total)

    def __radd__(self, other: Any) -> Pipeline:
        return self if other == 0 else self.__add__(other)

    def only_nodes(self, *node_names: str) -> Pipeline:
        return super().only_nodes(*map(self._full_name, node_names))

    def filter(self, *arguments: Any, **options: Any) -> Pipeline:
        tags = {tag for node in self.nodes for tag in node.tags}
        namespaces = {prefix for node in self.nodes for prefix in node.namespace_prefixes}
        _check_known("tag", options.get("tags"), tags)
        _check_known("namespace", options.get("node_namespaces"), namespaces)
        _check_known("dataset", options.get("from_inputs"), self.datasets())
        _check_known("dataset", options.get("to_outputs"), self.datasets())
        try:
            part = super().filter(*arguments, **options)
        except ValueError as error:  # for example, no node passes all the filters
            raise InputError(str(error)) from None
        left_out = self.all_outputs() - part.all_outputs()
        in_memory = _in_memory_among(left_out) if left_out else set()
        while needed := part.inputs() & in_memory:
            part += self.only_nodes_with_outputs(*needed)
        return part

    def _full_name(self, name: str) -> str:
        matches = [node.name for node in self.nodes if f".{node.name}".endswith(f".{name}")]
        if not matches:
            known = (node.name if "." in name else node.short_name for node in self.nodes)
            raise unknown("node", name, known)
        if len(matches) > 1:
            raise InputError(f"Several nodes are named {name}. Choose among {listing(matches)}.")
        return matches[0]


class SlicingHooks:
    """Tells the pipelines about the run's catalog, which Kedro does not pass to `filter`."""

    @hook_impl
    def after_context_created(self, context: KedroContext) -> None:
        _context.set(context)


def _check_known(kind: str, names: Iterable[str] | None, known: set[str]) -> None:
    for name in names or ():
        if name not in known:
            raise unknown(kind, name, sorted(known))


def _in_memory_among(datasets: set[str]) -> set[str]:
    """Return those datasets that the catalog of the current session does not store."""
    if (context := _context.get(None)) is None:
        return set()
    config = context.config_loader
    catalog = DataCatalog.from_config(config["catalog"], config["credentials"])
    types = {name: catalog.config_resolver.resolve_pattern(name)["type"] for name in datasets}
    return {name for name in datasets if types[name].rpartition(".")[2] == "MemoryDataset"}
