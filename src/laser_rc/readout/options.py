"""The options of the detector and the readout."""

from laser_rc.validation import Number, Settings, Whole, described

SPECTRUM_SLOTS = 2048
VALIDATION_PARTS = 5
"""The last of this many parts of the training samples chooses penalties and best cells."""


class Readout(Settings):
    """The detector's imperfections, in the order that they act, and the ridge penalty."""

    efficiency: Number = described(1.0, "detector efficiency", gt=0, le=1)
    bandwidth: Number | None = described(
        None,
        "detector bandwidth: it acts on the light, so each value is simulated",
        unit="Hz",
        gt=0,
    )
    noise: Number = described(0.0, "added noise, rms", unit="photons", ge=0, le=1e12)
    adc_bits: Whole | None = described(None, "ADC resolution", unit="bits", ge=1, le=32)
    ridge: Number | None = described(
        None, "ridge penalty: chosen on validation samples by default", ge=0, le=1e30
    )
