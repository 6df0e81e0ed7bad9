site_name: theoremcheck
site_description: A referee for statistical code
strict: true
use_directory_urls: false
exclude_docs: |
  *.py
  __pycache__
hooks: [docs/linked_files.py]
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
theme:
  name: material
  # The site asks for nothing from another server.
  font: false
  features: [navigation.sections, toc.integrate, navigation.footer, content.code.copy, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: white}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: black}
extra_css: [wrap.css]
markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true}
nav:
  - Start here: index.md
  - Check my code:
      - An estimator: verify.md
      - A fit to your own data: own-data.md
      - A test, interval or sampler: guarantees.md
      - Descent, SGD, PCA or a scaler: routines.md
      - R and other languages: other-languages.md
      - guarding.md
      - no-kind.md
      - libraries.md
  - Run a study:
      - studies.md
      - research.md
  - Learn or teach:
      - tutorial.md
      - report.md
      - teaching.md
      - Index of the theorems: theorems.md
  - Reference:
      - glossary.md
      - options.md
      - kinds.md
      - adapters.md
      - checks.md
      - study-rules.md
      - files.md
      - Python names: reference.md
      - decision-rule.md
      - measurements.md
      - The record: records.md
      - CHANGELOG.md
  - Extend it:
      - adding-a-kind.md
      - architecture.md
