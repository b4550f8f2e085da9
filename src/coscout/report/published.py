"""What Yu et al. (2014) report for coronary artery disease, 2008–2010 and 2011–2013."""

CITATION = (
    "Yu Q et al. (2014). Predicting co-author relationship in medical co-authorship networks. "
    "PLoS ONE 9(7): e101214."
)
MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1", "auc": "AUC"}

# Authors, new links and possible links, by the least number of papers.
COUNTS = {
    1: (51_555, 137_219, 3_838_391),
    5: (7_606, 100_335, 2_608_004),
    10: (2_435, 64_098, 1_529_799),
    25: (394, 19_839, 467_493),
    50: (75, 5_285, 117_029),
    100: (9, 593, 15_821),
}
# The four `MEASURES`, by experiment and model.
RESULTS = {
    ("true", "logistic"): (0.696, 0.677, 0.671, 0.742),
    ("true", "svm"): (0.697, 0.678, 0.671, 0.743),
    ("shuffled", "logistic"): (0.504, 0.509, 0.361, 0.502),
    ("shuffled", "svm"): (0.495, 0.509, 0.345, 0.501),
    ("selected", "logistic"): (0.697, 0.678, 0.671, 0.744),
    ("selected", "svm"): (0.702, 0.679, 0.672, 0.754),
    ("adamic_adar", "logistic"): (0.699, 0.66, 0.644, 0.74),
}
SELECTED = {
    "logistic": ("adamic_adar", "preferential_attachment", "katz", "propflow"),
    "svm": ("common_neighbors", "adamic_adar", "preferential_attachment", "propflow"),
}
FORECAST = {"authors": 23_594, "predicted_links": 15_334}
