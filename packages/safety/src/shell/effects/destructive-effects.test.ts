import { resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { judge } from "../../judging/judge.js";
import { listObjections } from "../../judging/verdict.js";
import { definePolicy, parsePolicy } from "../../policy/policy.js";
import { PRESETS } from "../../policy/presets/presets.js";

const coding = parsePolicy(PRESETS.coding, "coding");
const TEXTS = {
  "/work/app/.git/HEAD": "ref: refs/heads/fix-login\n",
  "/work/site/.git/HEAD": "ref: refs/heads/main\n",
  "/work/app/reset.sql": "-- Start again\nDROP SCHEMA public CASCADE;\n",
  "/work/app/report.sql": "-- Never DROP TABLE here\nSELECT count(*) FROM orders;\n",
};
const where = {
  folder: "/work/app",
  home: "/home/me",
  files: {
    realPath: (path) => resolve(path),
    isFolder: (path) => ["/work/app/src", "/work/app/docs"].includes(path),
    readText: (path) => TEXTS[path],
  },
};
const judgeCommand = (command, policy = coding) =>
  judge(policy, { name: "Bash", arguments: { command } }, where);
const splitLines = (text) => text.trim().split(/\s*\n\s*/);

const HELD = {
  loses_work: `
    git reset -q --har HEAD~3
    git -C sub --no-pager reset --hard
    git -c alias.tidy='reset --hard' tidy
    conda run -n base git reset --hard
    direnv exec . git clean -fd
    mise exec node@22 -- git reset --hard
    dotenv -e .env.ci -- git stash clear
    nix develop .#ci -c git reset --hard
    rbenv exec git reset --hard
    xcrun git reset --hard
    git reset $MODE
    git $VERB
    git checkout -- .
    git checkout main -- src
    git checkout -- '*.ts'
    git checkout --force main
    git restore --source=HEAD~2 :/
    git restore -SW .
    git switch --discard-changes main
    git rm -rf .
    git read-tree -u --reset HEAD
    git clean -xdf
    git clean -f -e -n
    git clean -fn --no-dry-run
    git worktree remove --force ../other
    git submodule deinit -f --all
    git stash clear
    git stash drop 'stash@{2}'
    git branch -D spike
    git branch --merged | xargs git branch --delete --force
    git update-ref -d refs/heads/spike
    git reflog expire --expire=now --all
    git gc --aggressive --prune=now
    git -c gc.reflogExpire=0 gc
    git filter-branch --tree-filter 'rm a' HEAD
    git-filter-repo --path a
    git push -uf origin fix-login
    git push origin +HEAD:main
    git push origin :old
    git push --mirror backup
    git push -f -o --dry-run
    git push --force-with-lease origin HEAD:release/2
    git -C ../site push --force-with-lease
    git switch main && git push --force-with-lease
    cd /tmp/clone && git push --force
    cd /tmp/clone && git --work-tree=/work/app reset --hard
    hg update --clean
    svn revert -R .
    rm -rf .
    rm -rf "$PWD"/*
    rm -r ../app
    cd src && rm -rf ../*
    rm -rf src
    rm -rf .[a-z]*
    rm -rf .git/refs/heads
    rm -rf .git --help
    mv .git /tmp/old
    npx rimraf .git
    echo > .git/HEAD
    truncate -s 0 .git/packed-refs
    find . -type f -delete
    find . ! -name keep -delete
    find . -name .git -exec rm -rf {} +
    find .git/objects -size +1M -delete
    find . -name '*.log' -delete; rm -rf ./*
    git ls-files | xargs rm
    find . -name keep -prune -o -type f -exec rm {} +
    git checkout --patch --no-patch .
    tar -czf /tmp/all.tgz --remove-files .
    python3 -c 'import shutil; shutil.rmtree(".git")'
    node -e "fs.rmSync('.', { recursive: true })"
    git submodule foreach --recursive 'git clean -fdx'
    git rebase -x 'git reset --hard' main
    git -c alias.tidy='!rm -rf .git' tidy
    rsync -a --delete /tmp/empty/ ./`,
  wipes_data: `
    docker exec db rm -rf /var/lib/mysql
    python manage.py shell -c 'Order.objects.all().delete()'
    bin/rails runner 'Order.destroy_all'
    psql "$DATABASE_URL" -c 'drop   table if exists users'
    psql --command='TRUNCATE orders'
    mysql -e "DELETE FROM orders WHERE 1=1"
    mysql shop -e "UPDATE users SET admin = 1"
    sqlite3 data/shop.db 'select 1; delete from carts;'
    echo 'DROP DATABASE shop' | psql
    psql <<< 'ALTER TABLE users DROP COLUMN email'
    psql -f reset.sql
    psql < reset.sql
    cat reset.sql | mysql
    docker compose exec -T db psql -U shop -c 'DROP SCHEMA public CASCADE'
    kubectl exec db-0 -- sh -c "psql -c 'DROP TABLE users'"
    docker exec cache redis-cli FLUSHALL
    mongosh shop --eval 'db.dropDatabase()'
    mongosh --eval 'db.users.deleteMany({})'
    redis-cli -h cache -n 2 flushdb
    redis-cli --scan | xargs redis-cli del
    python3 -c "import psycopg; psycopg.connect(url).execute('DROP TABLE users')"
    dropdb -h db shop
    mysqladmin -u root drop shop
    pg_restore --clean -d shop dump
    npx prisma@6 migrate reset
    pnpm prisma db push --force-reset
    dotenv -e .env.local -- prisma migrate reset
    bundle exec rails db:drop
    bin/rails db:schema:load
    python manage.py flush --noinput
    php artisan migrate:fresh --seed
    php bin/console doctrine:database:drop --force
    dotnet ef database drop
    mix ecto.reset
    alembic downgrade base
    npm run db:reset
    make reset-db
    docker compose -f dev.yml down -v
    docker-compose down --volumes
    podman volume prune
    rm data/shop.sqlite3`,
  destroys_infrastructure: `
    tofu -chdir=infra destroy
    terraform apply -destroy
    terragrunt run-all destroy
    terraform state rm aws_db_instance.main
    pulumi destroy --yes
    npx cdk destroy --all
    aws --profile prod ec2 terminate-instances --instance-ids i-1
    aws rds delete-db-instance --db-instance-identifier shop
    aws kms schedule-key-deletion --key-id 1
    aws s3 rm s3://shop --recursive
    aws s3 sync . s3://shop --delete
    gcloud run services delete shop
    az group delete -n shop
    heroku apps:destroy shop
    heroku pg:reset DATABASE
    fly volumes destroy vol_1
    gsutil -m rm -r gs://shop
    rclone purge remote:backups
    restic forget --keep-last 1
    kubectl -n shop delete pvc --all
    kubectl delete ns shop --dry-run=none
    kubectl scale deploy shop --replicas=0
    helm uninstall shop
    docker system prune -af
    docker rm -f $(docker ps -aq)
    vagrant destroy
    gh repo delete acme/shop
    gh release delete v1
    gh api --method=DELETE repos/acme/shop
    curl -sXDELETE https://api.shop.test/v1/volumes/1
    curl -X DELETE localhost:9200/orders
    curl https://api.shop.test/graphql -d 'mutation { volumeDelete(id: 1) }'
    shopctl cluster destroy main --yes`,
  damages_machine: `
    mkfs -t xfs /dev/vdb
    wipefs -a /dev/vdb
    sgdisk --zap-all /dev/vdb
    dd if=/dev/zero of=/dev/vdb
    lvremove data/home
    zfs destroy -r pool/home
    cryptsetup luksErase /dev/vdb
    diskutil eraseDisk APFS Blank disk2
    shutdown -h
    systemctl reboot
    systemctl disable --now postgresql
    kill -9 -1
    pkill -u me
    iptables -F
    crontab -r
    rm -rf ~
    rm -rf /tmp
    rm -rf /var/lib/dpkg
    chown -R nobody /usr
    chmod -R 777 .
    chmod -R 000 .git
    cd /dev && mkfs.xfs vdb
    setpriv --no-new-privs rm -rf /usr
    tar --to-comm='rm -rf /usr' -xf a.tar
    tmux new -d 'rm -rf /usr'
    while true; do setsid -f job; done
    oksh -c 'rm -rf /usr'
    tar -cf a.tar --checkpoint-action=exec='rm -rf /usr' src
    sftp -o ProxyCommand='rm -rf /usr' host
    f() { f | f; }; f
    ping() { pong & }; pong() { ping; }; ping
    while :; do job & job & wait $!; done
    bash -c 'grow() { grow & }; grow'
    until false; do sleep 9 & done
    for ((;;)); do (job &); wait; done
    perl -e 'fork while fork'`,
  publishes: `
    npm publish --access public
    npm publish --tag --dry-run
    pnpm -r publish
    yarn npm publish
    python -m twine upload dist/*
    ./gradlew publish
    docker buildx build --push .
    npm unpublish shop@1.0.0
    gh pr merge 12 --squash
    gh repo edit --visibility public
    gh secret set TOKEN
    terraform apply
    kubectl --context prod apply -f k8s
    helm upgrade --install shop chart
    vercel --prod`,
  gains_privileges: `
    sudo make install --help
    pkexec sh
    chmod u+s tool
    chmod 4755 tool
    usermod -aG docker me
    docker run -v /:/host alpine
    docker run --privileged alpine
    aws iam attach-user-policy --user-name me`,
};

const ORDINARY = `
  git reset HEAD~1
  git reset --soft $(git merge-base main HEAD)
  git reset --hard --help
  git reset $(git merge-base main HEAD)
  git reset HEAD "$FILE"
  find . -name node_modules -prune -exec rm -rf {} +
  rm tmp/old.db
  pnpm vitest run destroy
  aws deploy list-applications
  chmod g+s shared
  psql -c 'ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES c ON DELETE CASCADE'
  git checkout docs
  git checkout -b fix/login origin/main
  git checkout -- src/login.ts
  git checkout --theirs src/login.ts
  git restore --staged .
  git clean -ndx
  git clean -fd --dry-run
  git clean -fd build
  git stash pop
  git stash drop
  git branch -d merged
  git gc
  git remote prune origin
  git rm -r --cached .
  git push -u origin "$(git branch --show-current)"
  git push --force --dry-run
  git push -fn
  git push --force-with-lease
  git push --force-with-lease origin fix-login
  git commit -m 'Never git reset --hard or DROP TABLE users'
  git clone --bare . /tmp/copy.git
  cd /tmp/trial && git reset --hard && git clean -fdx && rm -rf .git
  rm -rf node_modules dist/* coverage .github/old
  rm -f *.log .git/index.lock test.db
  rm -rf /tmp/trial/*
  mv src/a.ts .
  cp -r /tmp/template/* .
  find . -name '*.orig' -delete
  find . -name __pycache__ | xargs rm -rf
  rm $(find . -name '*.tmp')
  grep -rl obsolete src | xargs rm
  rsync -a --delete dist/ public/
  psql -c "select * from audit where query like '%drop table%'"
  psql -c 'DELETE FROM carts WHERE id = 7'
  psql -c 'select truncate(1.5, 0)'
  psql -c 'EXPLAIN DELETE FROM carts'
  psql -f report.sql
  sqlite3 /tmp/trial.db 'drop table a'
  sqlite3 :memory: 'create table a(b); delete from a'
  grep -rn 'DROP TABLE' migrations
  mongosh --eval 'db.carts.deleteMany({ user: 7 })'
  redis-cli get flushall
  npx prisma migrate dev
  RAILS_ENV=test rails db:reset RAILS_ENV=test
  npm test -- destroy
  npm install destroy
  rails destroy model Cart
  docker compose down
  docker compose up -d
  docker rm -f shop-test
  docker run --rm -v "$PWD":/src alpine rm -v /src/out
  terraform plan -destroy
  terraform destroy -help
  pulumi destroy --preview-only
  aws s3 ls
  aws s3 rm s3://shop --recursive --dryrun
  aws s3 rb help
  kubectl delete pod web --dry-run=client
  kubectl auth can-i delete pods
  kubectl logs delete-job
  helm upgrade --install shop chart --dry-run
  gh pr create --title 'Delete the old cart' --body 'pr merge'
  gh search issues delete
  gh secret list
  gh api repos/acme/shop/pulls/1/comments -X POST -f body=Done
  curl -X DELETE http://localhost:3000/carts/7
  npm publish --dry-run
  cargo publish --dry-run
  ./gradlew publishToMavenLocal
  mkfs.ext4 disk.img
  git rebase -x 'npm test' main
  python3 -c 'import shutil; shutil.rmtree("dist")'
  fdisk -l /dev/vda
  shutdown --help
  systemctl status postgresql
  kill -1 4242
  pkill -f 'vite dev'
  chmod -R 755 scripts
  chmod +x run.sh
  for n in 1 2 3; do job & done; wait
  while read -r name; do job "$name" & done < names
  while true; do job & wait; done
  walk() { ls "$1" | while read -r one; do walk "$1/$one"; done; }; walk src`;

describe.each(Object.entries(HELD))("the coding preset holds what %s", (effect, commands) => {
  it.each(splitLines(commands))("%s", (command) => {
    expect(listObjections(judgeCommand(command))).toContainEqual(
      expect.objectContaining({ verdict: "ask", reason: "command_effect", effect }),
    );
  });
});

it.each(splitLines(ORDINARY))("the coding preset leaves alone %s", (command) => {
  expect(judgeCommand(command)).toMatchObject({ verdict: "allow" });
});

describe("a rule's effects", () => {
  const createPolicy = (shell) =>
    definePolicy({
      version: 1,
      tools: { Bash: { effect: "exec", arguments: { command: { shell } } } },
    });

  it("each have their own verdict, and one that is left out has none", () => {
    const policy = createPolicy({
      unlisted: "allow",
      effects: { wipes_data: "deny", publishes: "allow" },
    });
    const verdicts = ["dropdb shop", "npm publish", "git stash clear"].map(
      (one) => judgeCommand(one, policy).verdict,
    );
    expect(verdicts).toEqual(["deny", "allow", "allow"]);
  });

  it("apply to a command that the rule allows by name", () => {
    const policy = createPolicy({ allow: "git", effects: { loses_work: "ask" } });
    expect(judgeCommand("git stash clear", policy)).toMatchObject({
      verdict: "ask",
      detail: "it deletes stashed changes",
    });
  });

  it("must be known", () => {
    expect(() => createPolicy({ effects: { loses_wrok: "ask" } })).toThrow(/loses_wrok/);
  });

  it("name the whole line if the command's own words are harmless, so that an allowance covers no other input", () => {
    const piped = "echo 'drop table a' | psql";
    expect(judgeCommand(piped).value).toBe(piped);
    expect(judgeCommand("ls && git stash clear").value).toBe("git stash clear");
  });
});
