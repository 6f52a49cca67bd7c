"""The methods in words, with the settings that were really used, for a paper's methods section."""

import platform
from importlib import import_module

from models import VERSION
from models.project import Project

BH = "Benjamini and Hochberg 1995"
COLLECTRI = "Müller-Dott et al. 2023"
HOU = "Hou et al. 2020"
IHW = "Ignatiadis et al. 2016"
LI = "Li et al. 2009"
LOUVAIN = "Blondel et al. 2008"
RAZA = "Raza and Jaiswal 2013"
SMYTH = "Smyth 2004"
TMM = "Robinson and Oshlack 2010"
AGRAWAL = "Agrawal et al. 2024"
ASHBURNER = "Ashburner et al. 2000"
CAMERA = "Wu and Smyth 2012"
LAW = "Law et al. 2014"
LIBERZON = "Liberzon et al. 2015"
MILACIC = "Milacic et al. 2024"
CHEMBL = "Zdrazil et al. 2024"
DECOUPLER = "Badia-i-Mompel et al. 2022"
HART = "Hart et al. 2017"
PROGENY = "Schubert et al. 2018"
PEGASUS = "Li B. et al. 2020"
REFERENCES = {
    AGRAWAL: "Agrawal A, Balcı H, Hanspers K, et al. (2024). Nucleic Acids Res 52:D679–D689.",
    ASHBURNER: "Ashburner M, Ball CA, Blake JA, et al. (2000). Nat Genet 25:25–29.",
    CAMERA: "Wu D, Smyth GK (2012). Nucleic Acids Res 40:e133.",
    CHEMBL: "Zdrazil B, Felix E, Hunter F, et al. (2024). Nucleic Acids Res 52:D1180–D1192.",
    DECOUPLER: "Badia-i-Mompel P, Vélez Santiago J, Braunger J, et al. (2022). Bioinform Adv 2:vbac016.",
    HART: "Hart T, Tong AHY, Chan K, et al. (2017). G3 7:2719–2727.",
    PROGENY: "Schubert M, Klinger B, Klünemann M, et al. (2018). Nat Commun 9:20.",
    COLLECTRI: "Müller-Dott S, Tsirvouli E, Vazquez M, et al. (2023). Nucleic Acids Res 51:10934–10949.",
    IHW: "Ignatiadis N, Klaus B, Zaugg JB, Huber W (2016). Nat Methods 13:577–580.",
    LAW: "Law CW, Chen Y, Shi W, Smyth GK (2014). Genome Biol 15:R29.",
    LIBERZON: "Liberzon A, Birger C, Thorvaldsdóttir H, et al. (2015). Cell Syst 1:417–425.",
    MILACIC: "Milacic M, Beavers D, Conley P, et al. (2024). Nucleic Acids Res 52:D672–D678.",
    PEGASUS: "Li B, Gould J, Yang Y, et al. (2020). Nat Methods 17:793–798.",
    BH: "Benjamini Y, Hochberg Y (1995). J R Stat Soc B 57:289–300.",
    LOUVAIN: "Blondel VD, Guillaume J-L, Lambiotte R, Lefebvre E (2008). J Stat Mech P10008.",
    HOU: "Hou R, Denisenko E, Ong HT, Ramilowski JA, Forrest ARR (2020). Nat Commun 11:5011.",
    LI: "Li H, Sun Y, Zhan M (2009). Exploring pathways from gene co-expression to network "
    "dynamics. Methods Mol Biol 541:249–267.",
    RAZA: "Raza K, Jaiswal R (2013). Reconstruction and analysis of cancer-specific gene regulatory "
    "networks from gene expression profiles. Int J Bioinform Biosci 3(2). doi:10.5121/ijbb.2013.3203.",
    TMM: "Robinson MD, Oshlack A (2010). Genome Biol 11:R25.",
    SMYTH: "Smyth GK (2004). Stat Appl Genet Mol Biol 3:3.",
}
SET_SOURCES = {
    "hallmark": f"the Hallmark sets of MSigDB 7.5.1 ({LIBERZON})",
    "reactome": f"Reactome of April 2024 ({MILACIC})",
    "wikipathways": f"WikiPathways of June 2022 ({AGRAWAL})",
    "go_biological_process": f"Gene Ontology's biological processes of July 2022 ({ASHBURNER})",
    "cell_markers": f"the cell markers of Pegasus 1.10 ({PEGASUS})",
}


def software(project: Project) -> str:
    libraries = ", ".join(
        f"{name} {import_module(name).__version__}"
        for name in ("numpy", "scipy", "numba", "networkx")
    )
    return (
        f"All was computed by Coexpath {VERSION} (Python {platform.python_version()}, {libraries}), "
        f"with the random seed {project.seed}."
    )


def references(text: str) -> list[str]:
    return sorted(reference for cited, reference in REFERENCES.items() if cited in text)
