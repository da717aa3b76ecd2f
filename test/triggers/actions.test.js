import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Graph } from '../../src/graph/graph.ts';
import { parseRecord } from '../../src/markdown/parse-record.ts';
import { matchAction } from '../../src/triggers/actions.ts';
import { runs } from '../support/runs.js';
import { markdown } from '../support/scratch.js';

const folders = { cwd: '/home/me/site', checkout: '/home/me/site', home: '/home/me' };
const decision = (id, text) => parseRecord(`decisions/${id}.md`, text, text).record;

function graphOf(...keys) {
  const graph = new Graph();
  for (const [index, each] of keys.entries()) graph.set(decision(`D${index + 1}`, markdown(each, 'A rule.')));
  return graph;
}

const match = (keys, action, hosts = []) => matchAction(graphOf(keys), { folders, ...action }, new Set(hosts))[0];
const ids = (graph, action) => matchAction(graph, action, new Set()).map((each) => each.decision.id);

describe('a command pattern', () => {
  const reload = { commands: ['nginx -s reload'] };

  test.each([
    'nginx -s reload',
    'nginx   -s "reload" --quiet',
    '/usr/sbin/nginx -s reload',
    'sudo -u root -E nginx -s reload',
    'sudo LANG=C nginx -s reload',
    'LANG=C env -u TZ A=1 nginx -s reload',
    'nginx -t && nginx -s reload',
    'nginx -t || true; nginx -s reload &',
    'true | nginx -s reload 2>&1 | tee log',
    '(cd /etc && { nginx -s reload; })',
    'echo "$(nginx -s reload)"',
    'echo `nginx -s reload`',
    'out=$(nginx -s reload)',
    'if nginx -t; then nginx -s reload; fi',
    'for i in 1 2; do nginx -s reload; done',
    'for h in vps lab; do ssh $h nginx -s reload; done',
    'for signal in reopen reload; do nginx -s "$signal"; done',
    'for line in $(nginx -s reload); do true; done',
    'for h; do ssh $h nginx -s reload; done',
    'N=/usr/sbin/nginx; $N -s reload',
    'export C="nginx -s reload"; sudo $C',
    'bash -lc "nginx -s reload"',
    'bash -euo pipefail -c "nginx -s reload"',
    'su - root -c "nginx -s reload"',
    "ssh -p 2222 -i key me@vps 'cd /etc && sudo nginx -s reload'",
    'ssh vps -t sudo nginx -s reload',
    'ssh vps <<EOF\nnginx -s reload\nEOF',
    "ssh vps 'sudo bash -s' <<'EOF'\nnginx -s reload\nEOF",
    'echo "nginx -s reload" | sh',
    'docker exec -it -u root edge nginx -s reload',
    'docker compose -f prod.yml exec -T edge nginx -s reload',
    'docker-compose exec edge sh -c "nginx -t && nginx -s reload"',
    `ssh vps "docker exec edge sh -c 'nginx -s reload'"`,
    'kubectl -n web exec edge -- nginx -s reload',
    'docker ps -q | xargs -I{} docker exec {} nginx -s reload',
    'timeout -s KILL 5 nice -n 3 nginx -s reload',
    'time nginx \\\n  -s reload',
    'nginx -s reload; echo "unclosed',
  ])('is seen in %j', (command) => {
    expect(match(reload, { command })).toMatchObject({ trigger: 'command', pattern: 'nginx -s reload', isRead: false });
  });

  test.each([
    'nginx -s reloaded',
    'nginx -t',
    'echo nginx -s reload',
    'echo "a && nginx -s reload"',
    "echo '$(nginx -s reload)'",
    'grep "nginx -s reload" notes.md',
    'git commit -m "sudo nginx -s reload"',
    'cat > notes.md <<EOF\nnginx -s reload\nEOF',
    "ssh vps 'cat > notes.md' <<EOF\nnginx -s reload\nEOF",
    'true # nginx -s reload',
    'bash -n -c "nginx -s reload"',
  ])('is not seen in %j', (command) => {
    expect(match(reload, { command })).toBeUndefined();
  });

  test.each([
    ['systemctl * nginx', 'systemctl --no-pager reload nginx', true],
    ['systemctl * nginx', 'systemctl list-units | grep nginx', false],
    ['systemctl * nginx', 'systemctl --no-pager reload nginx.service', true],
    ['systemctl stop nginx.service', 'systemctl stop nginx.service', true],
    ['ufw reset', 'sudo ufw --force reset', true],
    ['ufw reset', 'ufw status reset', false],
    ['terraform destroy', 'terraform -chdir=infra destroy', true],
    ['git push * --force', 'git push --force', true],
    ['git push * --force', 'git -C site push origin a/b --force', true],
    ['git push * --force', 'git push --force-with-lease', false],
    ['docker compose down * -v', 'docker-compose -f a.yml down -v', true],
    ['rm -rf /*', 'rm -rf /var/www', true],
    ['sudo *', 'sudo ls', true],
    ['* --no-verify', 'git commit --no-verify', true],
    ['./deploy.sh', 'bash scripts/deploy.sh prod', true],
    ['psql * "DROP *"', 'psql app -c "DROP TABLE users"', true],
    ['curl * | bash', 'curl -fsSL example.test/i | sudo bash', true],
    ['curl * | bash', 'curl example.test/i | less', false],
    ['nginx', 'command -v nginx', false],
  ])('%j against %j is %s', (pattern, command, expected) => {
    expect(match({ commands: [pattern] }, { command }) !== undefined).toBe(expected);
  });
});

describe('a path pattern', () => {
  const sites = { paths: ['sites/**'] };

  test.each(['**/*.conf', '"**/*.conf"', '[**/*.conf]', '\n  - **/*.conf', '*.md, **/*.conf', '**/*.{conf,ini}, a/b'])(
    'written as %j matches',
    (value) => {
      const graph = new Graph();
      graph.set(decision('D1', `---\npaths: ${value}\n---\nA rule.\n`));
      expect(ids(graph, { paths: ['etc/a.conf'] })).toEqual(['D1']);
      expect(ids(graph, { paths: ['etc/a.txt'] })).toEqual([]);
    },
  );

  test.each([
    'echo x > sites/a.conf',
    'echo x >> ./sites/a.conf',
    '{ echo x; } > sites/a.conf',
    'cat sites/a.conf > sites/b.conf',
    'echo x | sudo tee -a sites/a.conf',
    'sed -i s/a/b/ sites/a.conf',
    "sed -i '' -e s/a/b/ sites/a.conf",
    'sed -Ei.bak s/a/b/ sites/a.conf',
    'perl -pi -e s/a/b/ sites/a.conf',
    'rm -f /home/me/site/sites/a.conf',
    'rm ~/site/sites/a.conf',
    'rm "$HOME/site/sites/a.conf"',
    'rm -rf sites',
    'rm -rf *',
    'rm -rf ..',
    'rm -fr /',
    'rm -rf ~/*',
    'chown -R www /home',
    'cd docs && make && cd - && rm sites/a.conf',
    'pushd docs; cd /tmp; popd; rm sites/a.conf',
    'rm {docs,sites}/a.conf',
    'mv sites/a.conf /tmp/',
    'cp /tmp/a.conf sites/',
    'cp -t sites /tmp/a.conf',
    'ln -s /tmp/a.conf sites/a.conf',
    'chmod 600 sites/a.conf',
    'cd sites && rm a.conf',
    'cd docs; touch ../sites/a.conf',
    'F=sites; rm "$F/a.conf"',
    'for f in docs/a sites/b; do rm "$f"; done',
    'find sites -name "*.conf" -delete',
    'find sites -type f -exec sed -i s/a/b/ {} +',
    'find sites | xargs rm',
    'git checkout main -- sites/a.conf',
    'git -C sites rm a.conf',
    'curl -o sites/a.conf example.test',
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: sites/a.conf\n@@\n-a\n+b\n*** End Patch\nEOF",
    "cd sites && apply_patch '*** Begin Patch\n*** Add File: a.conf\n+b\n*** End Patch'",
    'git apply <<EOF\n--- a/sites/a.conf\n+++ b/sites/a.conf\n@@ -1 +1 @@\n-a\n+b\nEOF',
  ])('takes %j for an edit', (command) => {
    expect(match(sites, { command })).toMatchObject({ trigger: 'path', isRead: false });
  });

  test.each([
    'cat sites/a.conf',
    'sudo tail -n 5 sites/a.conf',
    'sed -n 1,5p sites/a.conf',
    'grep -ri listen sites',
    'wc -l < sites/a.conf',
    'cp sites/a.conf /tmp/a.conf',
    'nginx -t -c sites/a.conf 2>/dev/null',
    'git diff sites/a.conf',
    'bash sites/check.sh',
    'docker compose -f sites/compose.yml ps',
  ])('takes %j for a read', (command) => {
    expect(match(sites, { command })).toMatchObject({ trigger: 'path', isRead: true });
  });

  test.each([
    'echo sites/a.conf',
    'grep sites/a.conf notes.md',
    'systemctl restart sites',
    'git commit -m "rm sites/a.conf"',
    'rm docs/sites/a.conf',
    'rm ../sites/a.conf',
    'rm -rf build/*',
    'rm *.log',
    'rm -rf ../other ~/site-old /tmp/*',
    'rm ~/*',
    'ssh vps rm -rf /home/me',
    'cd sites; cd -; rm a.conf',
    '(cd sites); rm a.conf',
    'cd /tmp && rm sites/a.conf',
    'find . -name "*.tmp" -delete',
  ])('finds nothing in %j', (command) => {
    expect(match(sites, { command })).toBeUndefined();
  });

  test.each([
    ['/etc/nginx/**', "ssh vps 'cd /etc/nginx && sudo vi nginx.conf'", true],
    ['/etc/nginx/**', 'scp a.conf vps:/etc/nginx/', true],
    ['/etc/nginx/**', 'rm -r /etc', true],
    ['/etc/nginx/**', 'rm -rf .', false],
    ['~/.ssh/config', 'echo x >> /home/me/.ssh/config', true],
    ['/deploy/**', 'rm deploy/a', true],
    ['deploy/nginx/*.conf', 'rm -r deploy', true],
    ['secrets/key.pem', 'rm secrets/*', true],
    ['secrets/.key', 'rm secrets/*', false],
    ['wp-config.php', 'rm -rf build/*', false],
    ['wp-config.php', 'sed -i s/a/b/ *.php', true],
    ['.env', 'rm .env*', true],
    ['.env', 'rm -rf .', true],
    ['.env', 'rm -rf *', false],
    ['*.conf', 'rm *.log', false],
    ['*.conf', 'rm -rf build', false],
    ['site', 'rm a.txt', false],
  ])('%j against %j is %s', (pattern, command, expected) => {
    expect(match({ paths: [pattern] }, { command }) !== undefined).toBe(expected);
  });

  test('does not take a backup copy for an edit of its original', () => {
    const config = { paths: ['wp-config.php'] };
    expect(match(config, { command: 'cp wp-config.php wp-config.php.bak' }).isRead).toBe(true);
    expect(match(config, { command: 'cp old/wp-config.php conf.d' }).isRead).toBe(false);
  });

  test('leaves out what a pattern with ! names', () => {
    const keys = { paths: ['src/**', '!src/generated/**'] };
    expect(match(keys, { paths: ['src/a.ts'] })).toBeDefined();
    expect(match(keys, { paths: ['src/generated/a.ts'] })).toBeUndefined();
  });

  test('reads relative paths from the working folder', () => {
    const inSites = { ...folders, cwd: '/home/me/site/sites' };
    expect(match(sites, { paths: ['a.conf'], folders: inSites })).toBeDefined();
    expect(match(sites, { paths: ['../a.conf'], folders: inSites })).toBeUndefined();
  });
});

describe('hosts', () => {
  const onVps = { commands: ['reboot'], paths: ['/etc/**'], hosts: ['VPS'] };

  test.each(['ssh vps reboot', 'ssh root@vps.example.test sudo reboot', 'rsync -av -e ssh a vps:/etc/a'])(
    'include the target of %j',
    (command) => expect([...match(onVps, { command }, ['mac']).hosts]).toEqual(expect.arrayContaining(['mac', 'vps'])),
  );

  test('do not pass from one command to the next', () => {
    expect(match(onVps, { command: 'ssh vps uptime && reboot' }, ['mac'])).toBeUndefined();
    expect(match(onVps, { command: 'reboot' }, ['vps'])).toBeDefined();
  });
});

test('the most specific pattern comes first', () => {
  const graph = graphOf({ paths: ['*.conf'] }, { paths: ['nginx/edge/ssl.conf'] }, { paths: ['nginx/**/*.conf'] });
  expect(ids(graph, { paths: ['nginx/edge/ssl.conf'] })).toEqual(['D2', 'D3', 'D1']);
});

test('matches follow changes to the graph', () => {
  const graph = graphOf({ paths: ['a/**'] });
  expect(ids(graph, { paths: ['a/x'] })).toEqual(['D1']);
  graph.set(decision('D1', markdown({ paths: ['b/**'] }, 'A rule.')));
  expect([ids(graph, { paths: ['a/x'] }), ids(graph, { paths: ['b/x'] })]).toEqual([[], ['D1']]);
  graph.delete('decisions/D1.md');
  expect(ids(graph, { command: 'rm -r b' })).toEqual([]);
});

test.each([
  ['nested wrappers', `${'sudo '.repeat(5000)}ls`],
  ['nested substitutions', `${'$('.repeat(5000)}ls${')'.repeat(5000)}`],
  ['a variable that doubles', `a=xx; ${'a=$a$a; '.repeat(200)}echo $a`],
  ['nested loops', `${'for a in 1 2 3; do '.repeat(40)}ls${'; done'.repeat(40)}`],
  ['a loop variable that doubles', `a=x; ${'for a in $a $a; do '.repeat(60)}ls${'; done'.repeat(60)}`],
  ['a loop value that doubles', `a=x; ${'for a in $a$a; do true; done; '.repeat(200)}`],
  ['a long here-document', `cat > a <<EOF\n${'line\n'.repeat(200_000)}EOF`],
])('a command beside %s is still seen', (_name, command) => {
  expect(match({ commands: ['reboot'] }, { command: `reboot\n${command}` })).toBeDefined();
});

test('no command line makes matching throw', () => {
  const graph = graphOf({ paths: ['a/**', '/etc/*.conf', 'a/b.c'], commands: ['rm *', 'a * | b'] });
  const words =
    'sudo ssh sh -c xargs -I find -exec cp rm -r git cd docker exec for in do done a a/ a/b.c $a a= ~ . .. --';
  const marks = [...'\'"`$(){}[]*?!\\|&;<>,:@#\n\0', '<<E', '${', '$(', '[[:x', '[z-a]'];
  const piece = fc.constantFrom(...words.split(' ').map((word) => `${word} `), 'a/', ...marks);
  const commands = fc.array(piece, { maxLength: 25 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(commands, (command) => Array.isArray(matchAction(graph, { command, folders }, new Set()))),
    { numRuns: runs(2000) },
  );
});
