# Copy this to .github/workflows/, and set SUITE and AGENT. docs/releases.md explains each step.
name: Release gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read
  pull-requests: write

env:
  SUITE: tasks
  AGENT: python:agent:reply

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install errandbench and the agent
        run: pip install -r requirements.txt

      - name: Fetch the baseline
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # The newest one from this repository's own main. A fork's branch may have that name too.
          kept=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=errandbench-baseline" --jq '
            [.artifacts[] | select(.expired | not) | .workflow_run
             | select(.head_branch == "main" and .head_repository_id == .repository_id) | .id] | max // empty')
          if [ -n "$kept" ]; then
            gh run download "$kept" --name errandbench-baseline --dir gate/baseline
          else
            echo "::warning::There is no baseline yet, so only critical tasks can fail this job."
          fi

      - name: Run and compare
        # Give the agent its keys here, such as OPENAI_API_KEY from the repository's secrets.
        run: |
          status=0
          errandbench run --suite "$SUITE" --agent "$AGENT" --trials 3 --out gate/candidate || status=$?
          if [ "$status" -eq 2 ]; then exit 2; fi
          if [ -d gate/baseline ]; then
            # A newer errandbench may have a newer scorer, and one scorer must judge both runs.
            errandbench rescore gate/baseline > /dev/null
            errandbench compare gate/baseline gate/candidate --common \
              --markdown gate/summary.md --html gate/changes.html || status=$?
          else
            errandbench export gate/candidate --out gate/summary.md
          fi
          exit "$status"

      - name: Post the summary
        if: ${{ !cancelled() && hashFiles('gate/summary.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          # A fork's token may not comment.
          PULL_REQUEST: ${{ github.event.pull_request.head.repo.full_name == github.repository && github.event.number || '' }}
        run: |
          cat gate/summary.md >> "$GITHUB_STEP_SUMMARY"
          if [ -n "$PULL_REQUEST" ]; then gh pr comment "$PULL_REQUEST" --body-file gate/summary.md; fi

      - name: Keep the pages and both runs
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: errandbench-gate
          path: gate

      - name: Keep this run as the baseline
        if: ${{ github.event_name == 'push' }}
        uses: actions/upload-artifact@v4
        with:
          name: errandbench-baseline
          path: gate/candidate
          retention-days: 90
