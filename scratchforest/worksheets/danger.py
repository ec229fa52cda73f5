"""Rivals on a worksheet: whether a row is in danger (Borderline-SMOTE), and its quota (ADASYN)."""

from collections.abc import Iterator

import numpy as np

from scratchforest.sampling.borderline import ADASYN, BorderlineSMOTE, in_danger, rival_count
from scratchforest.sampling.quotas import fair_share
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.neighbourhoods import Neighbourhoods, class_numbers
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.synthetic import children_of, mixed_classes
from scratchforest.worksheets.wording import some

Variant = BorderlineSMOTE | ADASYN  # the samplers that count rivals


def write_danger(sheet: Worksheet, sampler: BorderlineSMOTE, around: Neighbourhoods, row: int) -> None:
    """The test of one row, and how its whole class fares."""
    sheet.stage(f"Is row {row} in danger?")
    rivals = _write_rivals(sheet, sampler, around, row)
    sheet.step("in danger", in_danger, rivals=rivals, m=sampler.m_, given=("m",))
    members = around.members(around.labels[row])
    danger = np.intersect1d(sampler.danger_, members)
    n_noise = np.sum(sampler.n_rivals_[members] == sampler.m_)
    outcome = f"New rows grow from rows {some(danger)}." if danger.size else "So plain SMOTE is used."
    with sheet.headline():
        sheet.finding(
            f"Rows of class {label(around.y[row])}: {len(members) - len(danger) - n_noise:,} safe, "
            f"{len(danger):,} in danger and {n_noise:,} noise. {outcome}"
        )
    if sampler.kind == "borderline-2" and danger.size:
        sheet.note("Partners come from every class. Towards a rival, the draw u is halved.")


def write_quota(sheet: Worksheet, sampler: ADASYN, around: Neighbourhoods, row: int) -> None:
    """How many new rows grow from one row."""
    sheet.stage(f"The quota of row {row}")
    rivals = _write_rivals(sheet, sampler, around, row)
    members = around.members(around.labels[row])
    total, children = sampler.n_rivals_[members].sum(), children_of(sampler)
    if total == 0:
        sheet.finding("No row of the class has a rival, so plain SMOTE is used.")
        return
    sheet.note("G new rows are shared out by each row's rivals w, of which the class has W in all.")
    sheet.step("fair share", fair_share, G=children[members].sum(), w=rivals, W=total, given=("W",))
    sheet.finding(f"Rounded down, or up if its remainder is among the largest, that is {children[row]:,}.")


def every_rival_count(sampler: Variant, around: Neighbourhoods) -> Iterator[Comparison]:
    """Each row's rivals counted again, and the new rows that it was given for them."""
    for members in map(around.members, mixed_classes(sampler)):
        near = around.search(members, sampler.m_, around.everyone)
        yield from around.confirm(members, near, around.everyone)
        rivals = rival_count(around.labels[near.T], around.labels[members])
        yield Comparison("n_rivals_", rivals, sampler.n_rivals_[members])
        children = children_of(sampler)[members]
        if isinstance(sampler, ADASYN) and rivals.any():
            shares = fair_share(children.sum(), rivals, rivals.sum())
            yield Comparison("quotas", np.clip(children, np.floor(shares), np.ceil(shares)), children)
        elif isinstance(sampler, BorderlineSMOTE) and (danger := in_danger(rivals, sampler.m_)).any():
            yield Comparison("new rows from rows in danger", children * danger, children)


def _write_rivals(sheet: Worksheet, sampler: Variant, around: Neighbourhoods, row: int) -> int:
    near = around.write(sheet, row, sampler.m_, around.everyone, f"Its {sampler.m_} nearest of any class")
    sheet.note(f"A rival is a neighbour of another class.{class_numbers(sampler.classes_)}")
    arguments = {"y_nn": around.labels[near], "y": around.labels[row]}
    return int(sheet.step("rivals", rival_count, stored=sampler.n_rivals_[row], given=("y",), **arguments))
