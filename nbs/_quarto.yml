# The site's settings. nbdev reads nbs/_quarto.yml, a copy of the top folder's that make refreshes.
project:
  type: website
  output-dir: _docs
  render: ["**/*.ipynb", "!tests/"]

format:
  html:
    theme: default  # uses no web fonts
    css: styles.css
    toc: true
    toc-depth: 4  # down to the members of a class on the reference page
    html-math-method: mathml  # needs no script from elsewhere
    code-overflow: wrap
    grid:
      body-width: 900px
      margin-width: 200px

filters: [readme-links.lua, offline.lua]

website:
  title: yield_kmeans
  page-navigation: true
  search: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - text: Home
        href: index.ipynb
      - guides/01_tutorial.ipynb
      - section: Guides
        contents:
          - guides/02_your_file.ipynb
          - guides/03_choosing_k.ipynb
          - guides/14_days_set_aside.ipynb
          - guides/16_when_you_know_better.ipynb
          - guides/05_daily_job.ipynb
          - guides/13_planning.ipynb
          - guides/15_accounts.ipynb
          - guides/07_scikit_learn.ipynb
          - guides/12_change_the_method.ipynb
          - guides/06_dask.ipynb
      - section: The method
        contents:
          - auto: "method/*.ipynb"
          - guides/11_playground.ipynb
      - section: Finding routes
        contents:
          - auto: "routes/*.ipynb"
      - guides/08_reference.ipynb
      - guides/17_glossary.ipynb
      - guides/09_benchmarks.ipynb
      - guides/10_limits.ipynb
      - section: Inside the package
        contents:
          - section: Reading files
            contents:
              - auto: "read/*.ipynb"
          - section: Columns and yields
            contents:
              - auto: "history/*.ipynb"
          - section: Results
            contents:
              - auto: "results/*.ipynb"
          - section: The yield model
            contents:
              - auto: "model/*.ipynb"
          - section: The report
            contents:
              - auto: "report/*.ipynb"
          - section: The engine
            contents:
              - auto: "engine/*.ipynb"
          - section: Shared parts
            contents:
              - 00_package.ipynb
              - 01_common.ipynb
              - 02_saving.ipynb
              - examples/02_simulated.ipynb
