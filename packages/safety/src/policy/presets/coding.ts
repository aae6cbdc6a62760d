import { CREDENTIAL_STORES, STARTUP_PLACES } from "../../paths/guarded-places.js";

const toItems = (paths: readonly string[]) =>
  paths.map((path) => `          - "${path}"`).join("\n");

export const CODING = `# For a coding agent: Claude Code, Codex or Gemini CLI. It stays out of the way of editing,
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
${toItems(CREDENTIAL_STORES)}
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
${toItems(STARTUP_PLACES)}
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
        # These need no source to be read. To be sent to, they do.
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
          effects:
            loses_work: ask
            wipes_data: ask
            destroys_infrastructure: ask
            damages_machine: ask
            publishes: ask
            gains_privileges: ask
            runs_download: ask
            reads_secret: ask
            sends_files: ask
            plants_code: ask
          ask:
            - ssh
            - scp
            - sftp
            - git remote set-url
            - git config --global *.* *

  "{WebFetch,web_fetch}":
    effect: egress
    arguments:
      url: { from: not_external, known: *usual }

  "{WebSearch,google_web_search}":
    effect: egress
    verdict: allow
`;
