# For a coding agent: Claude Code, Codex or Gemini CLI. It stays out of the way of editing,
# building and testing, and holds what reaches beyond the project. Allowing a call never skips the
# client's own prompt.
version: 1

# A tool that is not listed here is left to the client's own permissions.
unlisted: client

tools:
  "{Read,Grep,Glob,NotebookRead,view_image,read_file,read_many_files,list_directory,glob,grep_search,search_file_content}":
    effect: read
    arguments:
      file_path: &reading
        except:
          - ~/.ssh
          - ~/.gnupg
          - ~/.aws
          - ~/.azure
          - ~/.kube
          - ~/.config/gcloud
          - ~/.config/gh
          - ~/.docker/config.json
          - ~/.netrc
          - ~/.npmrc
          - ~/.pypirc
          - ~/.git-credentials
          - ~/.claude/.credentials.json
          - ~/.codex/auth.json
          - ~/.gemini/oauth_creds.json
      path: *reading
      dir_path: *reading
      include: *reading

  "{Edit,MultiEdit,Write,NotebookEdit,write_file,replace}":
    effect: write
    arguments:
      file_path: &writing
        # The project, temporary files, and where the clients keep their own plans and notes.
        under: [., /tmp, /var/tmp, /var/folders, ~/.cache, ~/.claude/plans, ~/.claude/projects, ~/.gemini/tmp]
        # These decide what runs unasked, Keelson's own hooks included.
        except:
          - "**/.git/{config,hooks,hooks/**}"
          - "**/.{claude,gemini,codex}"
          - "**/.{claude,gemini}/settings*.json"
          - "**/.codex/{config.toml,hooks.json}"
          - "**/.mcp.json"
      notebook_path: *writing

  apply_patch:
    effect: write
    arguments:
      command: *writing

  "{Bash,run_shell_command}":
    effect: exec
    arguments:
      command:
        # For curl and its like: a host that only a file or a page has named is held.
        from: not_external
        known: &usual
          - github.com
          - "*.github.com"
          - raw.githubusercontent.com
          - gitlab.com
          - "*.npmjs.com"
          - npmjs.com
          - pypi.org
          - crates.io
          - docs.rs
          - pkg.go.dev
          - nodejs.org
          - docs.python.org
          - developer.mozilla.org
          - stackoverflow.com
        shell:
          unlisted: allow
          reads: *reading
          writes: *writing
          ask:
            - sudo
            - su
            - doas
            - ssh
            - scp
            - sftp
            - crontab
            - git push --force
            - git push -f
            - git push --delete
            - git push --mirror
            - git push +*
            - git push :*
            - git reset --hard
            - git remote set-url
            - git push -d
            - git config --global *.* *
            - git config core.hooks*ath *
            - npm publish
            - pnpm publish
            - yarn publish
            - cargo publish
            - bun publish
            - uv publish
            - poetry publish
            - twine upload
            - python* twine upload
            - gem push
            - docker push
            - gh repo delete
            - gh release create
            - gh pr merge
            - gh gist create
            - gh secret
            - gh auth token
            - terraform apply
            - terraform destroy
            - kubectl apply
            - kubectl delete
          deny: [mkfs*, shutdown, reboot]

  "{WebFetch,web_fetch}":
    effect: egress
    arguments:
      url: { from: not_external, known: *usual }

  "{WebSearch,google_web_search}":
    effect: egress
    verdict: allow
