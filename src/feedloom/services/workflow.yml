# Fetches the blogs every day, commits the archive and publishes the site.
# GitHub stops the schedule of a public repository after 60 days without activity.
name: feedloom

on:
  schedule:
    - cron: @CRON@
  push:
  workflow_dispatch:

permissions:
  contents: write
  pages: write
  id-token: write

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  publish:
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 60
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    env:
      PACKAGE: @PACKAGE@
      ARCHIVE: @ARCHIVE@
      FEEDLOOM_SITE: @SITE@
    steps:
      - uses: actions/checkout@v4
        with:
          # The tip, not the commit that started this run: an earlier run may have pushed since.
          ref: ${{ github.ref }}

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install feedloom
        run: pip install "${PACKAGE:?Set the repository variable FEEDLOOM_PACKAGE to a git URL of feedloom}"

      - name: Fetch and build
        run: feedloom run

      - name: Commit the archive
        id: archive
        run: |
          git add --all -- "$ARCHIVE"
          if ! git diff --cached --quiet; then
            git -c user.name=feedloom -c user.email=feedloom@feedloom.invalid commit -m "Update the archive"
            git push
            echo "news=true" >> "$GITHUB_OUTPUT"
          elif [ "$GITHUB_EVENT_NAME" != schedule ] || [ "$GITHUB_RUN_ATTEMPT" != 1 ]; then
            echo "news=true" >> "$GITHUB_OUTPUT"
          fi

      - if: steps.archive.outputs.news
        uses: actions/configure-pages@v5

      - if: steps.archive.outputs.news
        uses: actions/upload-pages-artifact@v3
        with:
          path: @PUBLIC@

      - if: steps.archive.outputs.news
        id: deployment
        uses: actions/deploy-pages@v5
