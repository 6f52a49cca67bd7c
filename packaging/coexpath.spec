# One folder that holds the window and the batch commands. build.py runs this.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

ROOT = Path(SPECPATH).parent
sys.path[:0] = [str(ROOT), SPECPATH]

from licences import write_licences
from models import VERSION

UNUSED_MODULES = """
    readline curses tkinter sqlite3 ssl _ssl pytest hypothesis mypy setuptools pygments rich click
    PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick PySide6.QtSql PySide6.QtTest PySide6.QtUiTools
    pyqtgraph.examples pyqtgraph.opengl numba.cuda numba.tests numba.testing numba.np.ufunc.tbbpool
    scipy.io scipy.signal scipy.datasets pandas.plotting._matplotlib
""".split()
# readline is under the GPL. Nothing here draws with OpenGL or opens a connection.
UNUSED_FILES = re.compile(
    r"libreadline|Qt6?(Network|Qml|Quick|Pdf|Wayland|WlShell|EglFS|EglFs|VirtualKeyboard)"
    r"|PySide6/(Qt/)?translations/|opengl32sw|pyqtgraph/(colors/maps|icons/peegee)/"
    r"|plugins/(tls|networkinformation|egl|wayland|xcbgl|generic|platforminputcontexts/.*virtual)"
    r"|plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhr|vnc|wayland|direct2d)"
    r"|plugins/imageformats/(lib)?q(?!svg)|qgtk3"
)

found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "docs"), "docs"), (str(ROOT / "resources"), "resources"), (str(ROOT / "CHANGELOG.md"), ".")],
    # Steps, commands and the report are imported by name.
    hiddenimports=[n for top in ("analysis", "cli", "gui", "models") for n in collect_submodules(top)]
    + ["numba._devicearray"],  # and this one from C
    excludes=UNUSED_MODULES,
    # The kernels' cache is stamped with their source.
    module_collection_mode={"analysis": "py"},
)


def used(entries):
    return [e for e in entries if not any(UNUSED_FILES.search(Path(n).as_posix()) for n in e[:2])]


binaries, datas = used(found.binaries), used(found.datas)
if sys.platform == "linux":
    from linux import system_libraries

    binaries = system_libraries(binaries)
write_licences(Path(workpath, "licences"), [e[1] for e in (*found.pure, *binaries) if e[1]])

icon = {"win32": "icon.ico", "darwin": "icon.icns"}.get(sys.platform)
common = {"exclude_binaries": True, "icon": icon and str(ROOT / "build" / icon)}
modules = PYZ(found.pure)
programs = [EXE(modules, found.scripts, name="coexpath", **common)]
if icon:  # there, a program has either a console or none
    programs.append(EXE(modules, found.scripts, name="coexpath-gui", console=False, **common))
folder = COLLECT(
    *programs[::-1], binaries, datas, Tree(str(Path(workpath, "licences")), "licences"), name="coexpath"
)
if sys.platform == "darwin":
    kind = "org.coexpath.project"
    BUNDLE(
        folder,
        name="Coexpath.app",
        icon=common["icon"],
        version=VERSION,
        bundle_identifier="org.coexpath.app",
        info_plist={
            "CFBundleExecutable": "coexpath-gui",
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "14.0",
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Coexpath project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [kind],
                },
                {
                    # The Dock icon takes any file or folder, and Coexpath is no file's default.
                    "CFBundleTypeName": "Data",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "None",
                    "LSItemContentTypes": ["public.data", "public.folder"],
                },
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": kind,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["coexpath"]},
                }
            ],
        },
    )
