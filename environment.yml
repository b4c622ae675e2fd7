# In this folder: conda env create -f environment.yml
name: mahjong-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - fonttools>=4.50
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - mistune>=3.0
  - nbclient>=0.10
  - nbformat>=5.10
  - numba>=0.61
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=10.0
  - platformdirs>=4.0
  - scipy>=1.13
  - tqdm>=4.66
  - pip
  - pip:
      - jansou>=0.14,<0.15  # neither is on conda-forge
      - nashpy>=0.0.43
      - -e .
