// The build puts this in place of packages that ctxstore never calls. A call would fail loudly.
function unused() {
  throw new Error("This package is left out of ctxstore's build. See scripts/build.js.");
}

// gray-matter binds these two as it loads.
module.exports = Object.assign(unused, { safeLoad: unused, safeDump: unused });
