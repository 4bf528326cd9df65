"""`parity compare`."""

import shlex
import sys
import uuid
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from parity.cli.output import finish, resumable
from parity.errors import InputError, RUnavailableError

OWN_CODE_SECONDS = 60.0


class Model(StrEnum):
    FOREST = "forest"
    MLP = "mlp"
    SVM = "svm"


def _columns(purpose: str) -> object:
    return typer.Option(metavar="COLUMN", help=f"{purpose} May be repeated.")


def compare(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A table: CSV, TSV, text, xlsx or rds.")],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column to predict.")],
    model: Annotated[
        Model | None, typer.Option(case_sensitive=False, help="randomForest, RSNNS::mlp or e1071::svm.")
    ] = None,
    arg: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE", help="A model argument under R's name: ntree=100. May be repeated."
        ),
    ] = None,
    r: Annotated[
        Path | None,
        typer.Option(
            "--r",
            metavar="FILE.R",
            help="Defines analyse(train, test, seed), returning a prediction per test row, or named numbers.",
        ),
    ] = None,
    python: Annotated[
        Path | None, typer.Option(metavar="FILE.py", help="Defines its port, likewise.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the report and the store.")] = Path(
        "parity-compare"
    ),
    drop: Annotated[list[str] | None, _columns("Leave this column out.")] = None,
    keep: Annotated[list[str] | None, _columns("Use this column though it looks like an identifier.")] = None,
    omit_missing: Annotated[
        bool, typer.Option("--omit-missing", help="Leave out rows with missing values.")
    ] = False,
    replicates: Annotated[
        int | None,
        typer.Option(min=5, max=10_000, help="Random splits. Default: 25, fewer for a large table."),
    ] = None,
    margin: Annotated[
        float | None, typer.Option(help="The mean gap that does not matter. Default for error rates: 0.02.")
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option(help="Relative, for your own code's deterministic results. Default: 1e-6.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The splits and every fit's seed derive from it.")] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one per core.")] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(
            min=0.001, metavar="SECONDS", help="Per fit. Default: 60 for your own code, else 600 or more."
        ),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Reuse your own code's results from the last run in --out.")
    ] = False,
    sheet: Annotated[str | None, typer.Option(help="The sheet of an xlsx file.")] = None,
    encoding: Annotated[str, typer.Option(help="Of a text file, such as cp1252.")] = "utf-8-sig",
    decimal: Annotated[str | None, typer.Option(help="The decimal mark, where it is ambiguous.")] = None,
) -> None:
    """Run R and Python on shared splits of your table, with a built-in model or with your own code."""
    if [bool(model), bool(r), bool(python)] not in ([True, False, False], [False, True, True]):
        raise InputError("Give either --model forest|mlp|svm, or both --r FILE.R and --python FILE.py.")
    if arg and not model:
        raise InputError("--arg goes with --model. Set your own code's arguments in its files.")
    if tolerance is not None and model:
        raise InputError(
            "--tolerance goes with --r and --python. A model's own is given as --arg tolerance=."
        )
    with resumable(out, "" if model else " with --resume"):
        from parity.porting import experiments_for
        from parity.porting import table as tables
        from parity.porting.arguments import read_arguments
        from parity.porting.inputs import Inputs, Options, load_inputs, save_inputs
        from parity.porting.scripts import collect_script
        from parity.porting.splits import default_replicates
        from parity.results import Code
        from parity.running.runner import run_experiments

        arguments = read_arguments(model, arg or []) if model else {}
        table, notices = tables.read_table(data, encoding=encoding, sheet=sheet, decimal=decimal)
        table, target = tables.select(table, str(data), target, drop or [], omit_missing, notices)
        if model:
            tables.check_for_models(table, str(data), target, keep or [])
        options = Options(
            source=data.name,
            target=target,
            model=model and model.value,
            arguments=arguments,
            replicates=replicates or default_replicates(len(table)),
            seed=seed,
            margin=margin,
            tolerance=tolerance,
            notices=notices,
            out=str(out),
            token="" if model else load_inputs(out).options.token if resume else uuid.uuid4().hex,
        )
        scripts = (
            {"r": collect_script(r, ".R"), "python": collect_script(python, ".py")} if r and python else {}
        )
        inputs = Inputs(table.reset_index(drop=True), options, scripts)
        experiments, settings = experiments_for(inputs)
        _require_r({name for task in experiments[0].plan(settings) for name in task.r_packages})
        saved = save_inputs(inputs, out)
        for notice in notices:
            print(notice, file=sys.stderr)
        results = run_experiments(
            experiments,
            settings,
            out,
            jobs=jobs,
            time_limit=time_limit or (None if model else OWN_CODE_SECONDS),
            studies={"compare": "Your table" if model else "Your port"},
            inputs=saved,
            command=shlex.join(["parity", *sys.argv[1:]]),
        )
        for block in results.sections[0].blocks:
            if model and isinstance(block, Code):
                print(f"# {block.caption}:\n{block.text}\n")
        finish(results, out)


def _require_r(packages: set[str]) -> None:
    """With no R there is nothing to compare, and a run of nothing must not end as a success."""
    from parity.porting.scripts import installed_r_packages

    for name in packages.difference(installed_r_packages(sorted(packages))):
        raise RUnavailableError(f'R lacks the package {name}. In R, run install.packages("{name}").')
