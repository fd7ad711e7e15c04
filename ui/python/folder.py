"""Prints the folder under a prefix in which this Python looks, or would look, for packages."""

import site
import sys
from pathlib import Path

lib = Path(sys.argv[1]).expanduser().absolute() / "lib"
known = [*site.getsitepackages(), site.getusersitepackages()]
usual = lib / "python{}.{}".format(*sys.version_info) / "site-packages"
folder = next((Path(each) for each in known if lib in Path(each).parents), usual)
print(folder.relative_to(lib.parent))
