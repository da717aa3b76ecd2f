declare const __VERSION__: string | undefined;
declare const __BUILD__: string | undefined;

/** The package's version, written in by the build. */
export const VERSION: string = typeof __VERSION__ === 'string' ? __VERSION__ : 'unbuilt';

/** Changes with any change to the code or its dependencies. */
export const BUILD: string = typeof __BUILD__ === 'string' ? __BUILD__ : 'unbuilt';
