# Publishes the built folder to the `release` branch, which marketplaces and dsh install from, and attaches
# the archives to a GitHub release. The main branch holds no build output.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: release

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Let bubblewrap make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: |
            release/*.tgz
            release/*.zip
            release/SHA256SUMS

  # A job of its own, so that no dependency's code runs with the right to write.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          path: branch
      - uses: actions/download-artifact@v4
        with:
          name: archives
          path: archives
      - run: sha256sum --check SHA256SUMS
        working-directory: archives
      - name: Commit the folder to the release branch
        working-directory: branch
        run: |
          if git fetch origin release; then
            git switch --create release FETCH_HEAD
            git rm -rq .
          else
            git switch --orphan release
          fi
          tar -xzf ../archives/*.tgz --strip-components=1
          git add --all
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message "Release $GITHUB_REF_NAME"
          git push origin release
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" archives/* --generate-notes --verify-tag
