"""A command's usage line, and its help with the flags in groups."""

from collections import defaultdict
from typing import Any

from typer import BadParameter
from typer.core import TyperCommand

_PERIOD = "Which days"
_SELECTION = "Which mail"
_GROUP_OF = {
    **dict.fromkeys(("--day", "--period", "--since", "--until", "--timezone"), _PERIOD),
    **dict.fromkeys(("--repo", "--exclude-repo", "--include", "--list", "--match"), _SELECTION),
}


class GroupedHelp(TyperCommand):
    """Typer groups flags only when Rich draws the help, and Rich is slow to load."""

    # Any, because Click's types are private in Typer.
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Arguments as their `metavar` has them. Typer would add brackets and dots of its own."""
        arguments = (parameter for parameter in self.params if parameter.param_type_name == "argument")
        return ["[OPTIONS]", *(f"{one.metavar}" if one.required else f"[{one.metavar}]" for one in arguments)]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BadParameter as error:
            error.message = error.message.removeprefix("Value error, ")  # left by the library that checks choices
            raise

    def format_options(self, ctx: Any, formatter: Any) -> None:
        has_period = any("--since" in parameter.opts for parameter in self.params)
        groups = defaultdict(list)
        for parameter in self.get_params(ctx):
            if not (row := parameter.get_help_record(ctx)):
                continue
            if parameter.param_type_name == "argument":
                groups["Arguments"].append((parameter.metavar or row[0], row[1]))
            else:
                groups[_GROUP_OF.get(parameter.opts[0], "Options") if has_period else "Options"].append(row)
        for title in ("Arguments", "Options", _PERIOD, _SELECTION):
            if groups[title]:
                with formatter.section(title):
                    formatter.write_dl(groups[title])
