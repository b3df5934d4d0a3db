# Fetches the blogs every day, and commits and publishes what is new.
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
  group: feedloom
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
        env:
          # The lines of your .env, for private feeds.
          DOTENV: ${{ secrets.FEEDLOOM_ENV }}
        run: |
          printf '%s\n' "$DOTENV" > "$FEEDLOOM_SITE/.env"
          feedloom run
          rm "$FEEDLOOM_SITE/.env"

      - name: Commit the news
        run: |
          git add --all -- "$FEEDLOOM_SITE"
          if ! git diff --cached --quiet; then
            git -c user.name=feedloom -c user.email=feedloom@feedloom.invalid commit -m "Update the posts"
            git push
          fi

      - name: See what is published
        id: site
        env:
          PUBLIC: @PUBLIC@
        run: |
          # The site can change without a commit, as when a blog fails or a week begins.
          mark=$(GIT_AUTHOR_DATE="@0 +0000" GIT_COMMITTER_DATE="@0 +0000" \
            git -c user.name=feedloom -c user.email=feedloom@feedloom.invalid \
            commit-tree "HEAD^{tree}" -m "$(git hash-object "$PUBLIC/.feedloom-site.json")")
          git update-ref refs/feedloom/built "$mark"
          published=$(git ls-remote origin refs/feedloom/published | cut -f1)
          if [ "$published" != "$mark" ] || [ "$GITHUB_EVENT_NAME" = workflow_dispatch ]; then
            echo "stale=true" >> "$GITHUB_OUTPUT"
          fi

      - if: steps.site.outputs.stale
        uses: actions/configure-pages@v5

      - if: steps.site.outputs.stale
        uses: actions/upload-pages-artifact@v3
        with:
          path: @PUBLIC@

      - if: steps.site.outputs.stale
        id: deployment
        uses: actions/deploy-pages@v5

      - if: steps.site.outputs.stale
        name: Note what is published
        run: git push --force origin refs/feedloom/built:refs/feedloom/published
