#!/usr/bin/env python3
"""Packs the VS Code extension as a .vsix file, which is a zip archive with two manifests."""

import argparse
import json
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

HERE = Path(__file__).resolve().parent

CONTENT_TYPES = """<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"""

MANIFEST = """<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="{name}" Version="{version}" Publisher="{publisher}"/>
    <DisplayName>{displayName}</DisplayName>
    <Description>{description}</Description>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json"/>
  </Assets>
</PackageManifest>
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=Path("lstrace.vsix"))
    output = parser.parse_args().output
    fields = json.loads((HERE / "package.json").read_text())
    manifest = MANIFEST.format_map({key: escape(str(value)) for key, value in fields.items()})
    try:
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr("[Content_Types].xml", CONTENT_TYPES)
            archive.writestr("extension.vsixmanifest", manifest)
            for path in (HERE / "package.json", HERE / fields["main"], HERE / "../../LICENSE.txt"):
                archive.write(path, f"extension/{path.name}")
    except OSError as error:
        parser.error(str(error))
    print(output)


if __name__ == "__main__":
    main()
