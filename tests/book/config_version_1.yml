title: Trends and Change-Points by Ridge and LASSO
author: The trendbook authors
copyright: "2027"
only_build_toc_files: true
bibtex_bibfiles: [references.bib]

course:
  solutions: true # false: no solution or quiz answer anywhere in the site or the PDF
  site_only: [instructors] # pages that do not become student notebooks

repository:
  url: "" # https://github.com/OWNER/NAME turns on the repository, Binder and Colab links
  branch: main

html:
  baseurl: "" # the site's address; student notebooks then link to it and not to each other

execute:
  execute_notebooks: "off" # `python -m tools book` runs the pages and hands over their outputs

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

sphinx:
  config:
    # Jupyter Book's own list has sphinx_thebe, which throws an error on every page.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinxcontrib.bibtex
      - sphinx_exercise
      - sphinx-mathjax-offline
      - tools.buttons
    language: en
    use_jupyterbook_latex: false
    html_copy_source: false # the sources hold the solutions
    html_context: { default_mode: auto } # left unset, the theme logs an error on a first visit
    html_theme_options:
      navbar_persistent: [] # otherwise the phone menu is dead and there are two search boxes
      home_page_in_toc: true
      use_download_button: false # tools/buttons.py offers the student notebook instead
      use_fullscreen_button: false
      search_bar_text: Search this book
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
      extra_footer: Text under CC BY 4.0, code under the MIT licence.
    # A label may have the name of a page or of a function; the label wins.
    suppress_warnings: [myst.domains, myst.xref_ambiguous]
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    exercise_style: solution_follow_exercise
    nb_merge_streams: true
    autodoc_typehints: none # the docstrings give the types, in words
    autodoc_member_order: bysource
    autodoc_class_signature: separated
    autodoc_default_options: { exclude-members: "__init__, __new__" }
    napoleon_google_docstring: false
    napoleon_use_param: false
    napoleon_use_rtype: false
    napoleon_use_ivar: true
    # Docstring types name other projects' classes, whose inventories are on other hosts.
    nitpick_ignore_regex: [["py:class", ".*"], ["py:exc", ".*"]]
