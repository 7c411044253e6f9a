site_name: domainlens
site_dir: build/docs
strict: true
exclude_docs: "*.py"
# The pages open from disk, with no server and no network.
use_directory_urls: false
theme: {name: readthedocs, highlightjs: false}
validation:
  anchors: warn
markdown_extensions:
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/strict_dataclasses.py]
            # tests/test_api_reference.py checks the names, since one entry may describe several.
            docstring_options: {warn_unknown_params: false, warn_missing_types: false}
            filters: ["!^_", "^__call__$"]
            heading_level: 3
            merge_init_into_class: true
            separate_signature: true
            line_length: 80
            show_bases: false
            show_root_heading: true
            show_source: false
