"""Write docs/reference.md from the tools' declarations. Run it after changing an option."""

from pathlib import Path

from bird_detector.spec.options import Kind, Option, Tool
from bird_detector.spec.tools import all_tools

PAGE = Path(__file__).resolve().parents[1] / "docs/reference.md"
HEAD = """# Reference

<!-- scripts/reference.py writes this page from bird_detector/spec/tools. -->

Each tool is a command, a Processing algorithm and a Python function, with the same options. `--bird-size` is
`BIRD_SIZE` in Processing and `bird_size` in Python. An option marked … may be repeated. The command exits with 0 when
done, 2 on bad input and 1 on anything else. `bird-detector --json TOOL` prints its messages and result as JSON lines.
"""


def _name(option: Option) -> str:
    name = option.name.upper() if option.positional else "-o" if option.name == "output" else option.flag
    return f"`{name}`" + " …" * option.many


def _row(option: Option) -> str:
    allowed = [f"`{choice}`" for choice in option.choices] + [f"`.{extension}`" for extension in option.extensions]
    if option.minimum is not None:
        allowed = [f"{option.minimum:,.10g} " + ("or more" if option.maximum is None else f"to {option.maximum:,.10g}")]
    unset = option.default in (None, (), "") or option.kind is Kind.FLAG
    default = "required" if option.required else "" if unset else f"`{option.default}`"
    cells = _name(option), f"**{option.label}.** {option.help}", ", ".join(allowed), default
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _section(tool: Tool) -> str:
    options = sorted(tool.options.declared(), key=lambda option: option.advanced)
    names = f"`birddetector:{tool.algorithm}`, `bird_detector.{tool.function}()`"
    parts = [f"## {tool.command}", f"**{tool.title}** ({names}). {tool.help}"]
    if options:
        parts.append("\n".join(["| Option | Meaning | Takes | Default |", "|---|---|---|---|", *map(_row, options)]))
    if tool.outputs:
        parts.append("Results: " + ", ".join(f"`{output.name}` ({output.label})" for output in tool.outputs) + ".")
    return "\n\n".join(parts)


def page() -> str:
    tools = all_tools()
    index = " · ".join(f"[{tool.command}](#{tool.command})" for tool in tools)
    return "\n\n".join([HEAD.rstrip(), index, *map(_section, tools)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
