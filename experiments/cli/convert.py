"""`pairsim convert`: a point or a pairing value, from one library's bytes to another's."""

import json

import click

from experiments.cli.options import format_option
from pairing_ref import get_pairing_curve
from pairing_ref.conformance.notation import parse_encoded
from pairing_ref.interop import CONVENTIONS, convert, get_convention


@click.command(epilog=f"Libraries: {', '.join(CONVENTIONS)}.")
@click.argument("value")
@click.option("--curve", "curve_name", required=True, help="A curve with a pairing.")
@click.option("--from", "source", required=True, help="The library that wrote VALUE.")
@click.option("--to", "target", required=True, help="The library to write it for.")
@click.option(
    "--group",
    type=click.Choice(["g1", "g2", "gt"], case_sensitive=False),
    help="What VALUE is, where its bytes do not tell.",
)
@click.option(
    "--compressed/--uncompressed",
    default=None,
    help="The form of a point. The default is uncompressed, if the library has that.",
)
@format_option("text", "json")
def command(
    value: str,
    curve_name: str,
    source: str,
    target: str,
    group: str | None,
    compressed: bool | None,
    output_format: str,
) -> None:
    """Move a point or a GT element to another library's convention.

    VALUE is bytes in hex, or a bracketed list of the library's integers. A GT element moves to
    the other library's power too, so that it equals that library's own pairing.
    """
    curve = get_pairing_curve(curve_name)
    data = parse_encoded(value, get_convention(source).layout, curve.p)
    result = convert(data, curve, source, target, group=group, compressed=compressed).hex()
    report = {"curve": curve.name, "convention": get_convention(target).name, "hex": result}
    click.echo(json.dumps(report, indent=1) if output_format == "json" else result)
