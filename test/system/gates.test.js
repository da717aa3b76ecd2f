// With the real ast-grep, which the first command installs with npm.
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { cli } from '../support/drive.js';
import { NETWORK } from '../support/network.js';
import { markdown, scratchProject, writeFiles } from '../support/scratch.js';

const home = mkdtempSync(join(tmpdir(), 'ctxstore-gates-'));
afterAll(() => rmSync(home, { recursive: true, force: true }));

function shop(files, body = '') {
  const project = scratchProject({ 'topics/shop.md': markdown({ title: 'Shop', sources: ['src'] }, body) });
  writeFiles(join(project.root, 'src'), files);
  const run = (args = [], env) =>
    cli(project, ['gates', 'shop', ...args], { env: { ...NETWORK, CTXSTORE_HOME: home, ...env } });
  const rows = () =>
    (project.read('topics/shop.md').match(/^\| `.*/gm) ?? []).map((row) =>
      row
        .replace(/ \| `src[^|]*/, ' ')
        .replaceAll('`', '')
        .replace(/^\| |\s*\|\s*\|$| \|$/g, ''),
    );
  return { project, run, rows };
}

test('without npm it says so, and writes nothing', () => {
  const { run, rows } = shop({ 'a.js': 'function f(a) { if (a) return; g(); }' });
  const { status, stderr } = run([], { PATH: '/nowhere', CTXSTORE_HOME: join(home, 'other') });
  expect([status, rows()]).toEqual([1, []]);
  expect(stderr).toContain('npm could not install ast-grep: npm is not on the PATH.');
});

test.each([
  [
    'cart.ts',
    `class Cart {
      pay(items: Item[]) {
        if (!this.user /* a guest */ || this.locked) { this.logger.warn({ id: 1 }, '결제를 건너뜀'); return; }
        items.forEach((item) => { if (Math.log(item.price) < 0) return; add(item); });
        switch (this.kind) { case 'gift': case 'free': return; case 'card': charge(); break; }
        try { send(); } catch (error) { console.debug('Not sent', error); }
        if (this.isDone) return 1; else return 2;
      }
    }`,
    [
      'Cart.pay | !this.user \\|\\| this.locked | return | warn | 결제를 건너뜀',
      'Cart.pay > forEach(…) | Math.log(item.price) < 0 | return | silent',
      "Cart.pay | this.kind is 'gift' or 'free' | return | silent",
      'Cart.pay | catch | skip | debug | Not sent',
      'Cart.pay | this.isDone | return | silent',
    ],
  ],
  [
    'cart.jsx',
    `const Cart = ({ items }) => { if (!items) throw new Error('No items'); return <p>{items.length}</p>; };
    function sync() { if (enabled) { push(); } }`,
    ['Cart | !items | throw | thrown | No items', 'sync | not (enabled) | skip | silent'],
  ],
  [
    'cart.php',
    `<?php defined('ABSPATH') or die;
    function pay($orders) {
      foreach ($orders as $order) {
        if (!$order): continue;
        elseif ($order->total <= 0): if (WP_DEBUG) { error_log("Free: $order->id"); } continue;
        endif;
        if ($order->paid) { $log->log(LogLevel::NOTICE, 'Paid before'); } else { charge($order); }
      }
    }`,
    [
      "(top level) | not (defined('ABSPATH')) | die | silent",
      'pay | !$order | continue | silent',
      'pay | $order and $order->total <= 0 | continue | error | Free: $order->id',
      'pay | $order->paid | skip | notice | Paid before',
    ],
  ],
  [
    'cart.py',
    `def pay(orders):
    for order in orders:
        if order.free:
            log.info("Free: %s", order)
            continue
        try:
            charge(order)
        except Declined as error:
            pass
        match order.kind:
            case "gift" if order.sent:
                return
    return True
`,
    [
      'pay | order.free | continue | info | Free: %s',
      'pay | catch Declined | skip | silent',
      'pay | order.kind is "gift" if order.sent | return | silent',
    ],
  ],
  [
    'cart.rs',
    `impl Cart { fn pay(&self) -> Result<()> {
      let Some(user) = self.user else { tracing::debug!(target: "cart", "No user"); return Ok(()) };
      ensure!(self.total > 0, "Nothing to pay");
      match user.card { None => bail!("No card"), Some(card) => charge(card)? }
      Ok(())
    } }`,
    [
      'Cart.pay | not (let Some(user) = self.user) | return | debug | No user',
      'Cart.pay | not (self.total > 0) | ensure! | thrown | Nothing to pay',
      'Cart.pay | user.card is None | bail! | thrown | No card',
      'Cart.pay | user.card is Some(card) and charge(card) fails | ? | silent',
    ],
  ],
])('finds the gates of %s', (name, code, expected) => {
  const { run, rows } = shop({ [name]: code });
  expect(run().status).toBe(0);
  expect(rows()).toEqual(expected);
  expect(existsSync(join(home, 'ast-grep'))).toBe(true);
});

test("on MediaWiki's code, --check fails for a changed gate and not for a moved one, and the person's text stays", () => {
  const { project, run, rows } = shop({ 'README.txt': '' }, '## 게이트\n- cron: only at night\n\n## Notes\nMine');
  const file = join(project.root, 'src/Throttler.php');
  copyFileSync('/usr/share/mediawiki/includes/auth/Throttler.php', file);
  const edit = (old, text) =>
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replace(old, () => text),
    );
  expect(run(['--check']).stderr).toContain('no table of gates yet');
  run();
  expect(rows()).toContain(
    'Throttler.normalizeThrottleConditions | !is_array( $throttleConditions ) | return | silent',
  );
  const written = project.read('topics/shop.md');
  expect(written).toMatch(/## 게이트\n- cron: only at night\n\n\| Function .*\|\n\n## Notes\nMine/s);

  edit('<?php', '<?php\n\n');
  edit('is_array( $throttleConditions )', 'is_array(\n$throttleConditions)');
  expect(run(['--check']).status).toBe(0);
  edit('is_array(\n', 'is_iterable(');
  const { status, stdout } = run(['--check']);
  expect([status, project.read('topics/shop.md')]).toEqual([1, written]);
  expect(stdout).toMatch(/No longer in the code:\n.*is_array.*\nNew in the code:\n.*is_iterable.*\nUpdate/);
  run();
  expect(project.read('topics/shop.md').match(/\| Function/g)).toHaveLength(1);
  expect(run(['--check']).status).toBe(0);

  rmSync(join(project.root, 'src'), { recursive: true });
  expect(run().stderr).toContain('names the source src, but no file is there');
});

test('a bare exit is a gate, a space in a string counts, and an added column stays', () => {
  const code = (role) =>
    `<?php defined('ABSPATH') || exit;\nfunction f($a, $b) { if ($a || $b === '${role}') return; g(); }`;
  const { project, run, rows } = shop({ 'target/a.php': code('super admin'), 'target/debug/b.php': code('built') });
  run();
  expect(rows()).toEqual([expect.stringMatching(/ABSPATH.* exit /), expect.stringContaining('super admin')]);
  const noted = project
    .read('topics/shop.md')
    .replace('| Message |', '$& 메모 |')
    .replace(/^\|---.*/m, '$&---|')
    .replace(/super admin.*/, '$& 관리자만 |');
  project.write({ 'topics/shop.md': noted });
  expect(run(['--check']).status).toBe(0);
  run();
  expect(project.read('topics/shop.md')).toBe(noted);
  writeFiles(project.root, { 'src/target/a.php': code('superadmin') });
  expect(run(['--check']).status).toBe(1);
});
