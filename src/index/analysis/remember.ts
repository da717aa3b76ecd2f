const MAX_ANSWERS = 20_000;

/** Caches a pure function of a word. Words recur, but a long-running server must not keep every one it has seen. */
export function remember<Answer>(compute: (word: string) => Answer): (word: string) => Answer {
  const answers = new Map<string, Answer>();
  return (word) => {
    const known = answers.get(word);
    if (known !== undefined || answers.has(word)) return known as Answer;
    if (answers.size >= MAX_ANSWERS) answers.clear();
    const answer = compute(word);
    answers.set(word, answer);
    return answer;
  };
}
