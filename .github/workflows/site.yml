# Publishes the course as a website. In the repository's Settings ▸ Pages, choose "GitHub Actions".
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # for the branch that Binder and Colab read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: python run.py site _site --repository "$GITHUB_REPOSITORY/tree/teachkit-launch"
      - name: Push this commit, with the notebooks for Colab, to the branch teachkit-launch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add colab
          git -c user.name=teachkit -c user.email= commit --quiet --allow-empty --message "Add the notebooks for Colab"
          gh auth setup-git
          git push --force origin HEAD:refs/heads/teachkit-launch
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
