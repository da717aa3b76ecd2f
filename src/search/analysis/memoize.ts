/** Caches a pure function of a word. Words recur, but a long-running server must not keep every one it has seen. */
export function memoize<Answer>(compute: (word: string) => Answer, most = 4000): (word: string) => Answer {
  const answers = new Map<string, Answer>();
  return (word) => {
    const known = answers.get(word);
    if (known !== undefined || answers.has(word)) return known as Answer;
    if (answers.size >= most) answers.clear();
    const answer = compute(word);
    answers.set(word, answer);
    return answer;
  };
}
