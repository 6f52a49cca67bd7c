"""What a file's numbers can be."""

from dataclasses import dataclass

from models.errors import InputError


@dataclass(frozen=True)
class Scale:
    label: str
    meaning: str  # for someone who must choose
    method: str  # completes “The values …” in a methods section
    logarithmic: bool = False


SCALES = {
    "log2": Scale(
        "Already log2",
        "One more means twice as much.",
        "were taken as log2",
        logarithmic=True,
    ),
    "log10": Scale(
        "log10",
        "One more means ten times as much.",
        "were converted from log10 to log2",
        logarithmic=True,
    ),
    "ln": Scale(
        "Natural log",
        "One more means 2.7 times as much.",
        "were converted from natural logarithms to log2",
        logarithmic=True,
    ),
    "take-log": Scale(
        "Take log2",
        "Amounts, such as FPKM, TPM or intensities: twice the number is twice as much.",
        "were transformed as {formula}",
    ),
    "ratios": Scale(
        "Ratios",
        "Amounts relative to a control, which is 1.",
        "were taken as ratios, and transformed as log2(x)",
    ),
    "counts": Scale(
        "RNA-seq counts",
        "Reads, whole or estimated. They are filtered, and normalised for depth.",
        "were filtered {formula}, normalised by TMM (Robinson and Oshlack 2010) and turned into "
        "log2 counts per million",
    ),
    "ct": Scale(
        "qPCR Ct or ΔCt",
        "Cycles: one more means half as much.",
        "were taken as qPCR cycles, and their sign was turned to give log2 expression",
        logarithmic=True,
    ),
    "z-scores": Scale(
        "Z-scores",
        "Centred or standardised values. They are used as they are, without fold changes.",
        "were taken as z-scores, which give no fold changes",
    ),
    "linear": Scale(
        "Leave linear",
        "Amounts or proportions, used as they are.",
        "were left linear",
    ),
}


class ScaleUnknown(InputError):
    """The numbers fit several scales, which would give different results."""

    def __init__(self, doubt: str, scales: tuple[str, ...]) -> None:
        super().__init__(f"{doubt} Choose the scale in the Data workspace.")
        self.doubt = doubt
        self.scales = scales
