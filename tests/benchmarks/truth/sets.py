from analysis.steps.genes import SET_TEST
from models.results.sets import readable
from tests.benchmarks.truth.cohorts import cohort, shuffled

COHORTS = ("tcga_luad_paired", "ra_GSE55457", "all_BCR_ABL", "prostate_singh2002", "dcm_GSE3585")


def run():
    print("\n| Cohort | Gene sets called | First up-set | Shuffled runs of 100 that call any |")
    print("|---|---|---|---|")
    for name in COHORTS:
        work = cohort(name)
        test = work.require(SET_TEST)
        false = sum(other.require(SET_TEST).called.any() for other in shuffled(work, 100))
        first = readable(test.names[test.leading(True, 1)[0]])
        print(f"| {name} | {test.called.sum():,} | {first} | {false} |", flush=True)
