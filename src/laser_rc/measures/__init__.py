"""What a sweep can measure. Each measure is named after its main quantity."""

from laser_rc.measures.base import Measure
from laser_rc.validation import listed

MEASURES: dict[str, Measure] = {
    measure.name: measure()
    for measure in listed(
        __name__,
        "prediction:Nmse",
        "prediction:ErrorRate",
        "prediction:SymbolErrorRate",
        "prediction:Output",
        "closed_loop:ValidTime",
        "closed_loop:Forecast",
        "classes:Accuracy",
        "memory:Memory",
        "memory:Capacity",
        "consistency:Consistency",
        "light:Photons",
        "light:G2",
        "light:G2Lag",
        "light:Spectrum",
        "light:Trace",
        "optical:OpticalSpectrum",
    )
}
