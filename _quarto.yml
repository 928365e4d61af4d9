# The site's settings. nbdev reads nbs/_quarto.yml, a copy of the top folder's that make refreshes.
project:
  type: website
  output-dir: _docs

format:
  html:
    theme: default  # uses no web fonts
    css: styles.css
    toc: true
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
      - section: The method
        contents:
          - auto: "method/*.ipynb"
          - guides/11_playground.ipynb
      # A pattern must have its star right after the folder, or Quarto adds a level for the folder.
      - section: Finding routes
        contents:
          - auto: "routes/*0[1-9]_*.ipynb"
          - auto: "routes/*1[01]_*.ipynb"
      - section: Guides
        contents:
          - auto: "guides/*0[2-7]_*.ipynb"
          - auto: "guides/*1[2-9]_*.ipynb"
      - guides/08_reference.ipynb
      - guides/09_benchmarks.ipynb
      - guides/10_limits.ipynb
      - section: "Inside: reading files"
        contents:
          - auto: "read/*.ipynb"
      - section: "Inside: columns and yields"
        contents:
          - auto: "history/*.ipynb"
      - section: "Inside: the routes"
        contents:
          - auto: "routes/*1[2-9]_*.ipynb"
          - auto: "routes/*[2-9][0-9]_*.ipynb"
      - section: "Inside: the yield model"
        contents:
          - auto: "model/*.ipynb"
      - section: "Inside: showing results"
        contents:
          - auto: "show/*.ipynb"
          - auto: "report/*.ipynb"
      - section: "Inside: the engine"
        contents:
          - auto: "engine/*.ipynb"
      - section: "Inside: shared parts"
        contents:
          - 00_package.ipynb
          - 01_common.ipynb
          - 02_saving.ipynb
          - 03_limits.ipynb
          - examples/02_simulated.ipynb
