const { runCli } = await import('./cli/run.ts');
await runCli(process.argv.slice(2));

export {};
