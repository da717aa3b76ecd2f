/**
 * Things that a person might type which call for no record of any project: small talk, everyday questions, and
 * programming questions about no project. What they score against a store is what chance looks like in that store.
 * Model-written.
 */
export const UNRELATED_REQUESTS: readonly string[] = `
good morning, how is it going?
sounds fine, carry on
hmm, let me think about that for a second
great work, that is all for today
wait, what did you just say?
sorry, I pressed enter too early
yes please
never mind, forget it
can you say that in simpler words?
I will be back after lunch
who won the world cup in 1998?
give me a recipe for lentil soup
how tall is Mount Kilimanjaro?
write a short poem about autumn rain
my knee hurts when I climb stairs
recommend a novel for a long train ride
what is the square root of 1764?
how often should I water a fig tree?
book a table for four on Saturday evening
is it going to snow this weekend?
how much should I tip a taxi driver in Lisbon?
why did the Roman Empire fall?
I lost my wallet at the station and need to cancel my bank card
help me word a birthday message for my aunt, who is turning seventy and loves gardening
explain how quicksort works
what is the difference between a stack and a queue?
what is a monad in Haskell?
write a function that tells whether a number is prime
how does backpropagation train a neural network?
draw a rotating cube with a shader
make the player jump higher in my platform game
read a temperature sensor from an Arduino and blink a light when it passes thirty degrees
좋은 아침이에요
응 그렇게 하자
잠깐만 생각 좀 해볼게
오늘은 여기까지 하자 수고했어
방금 뭐라고 했지?
아 미안 잘못 보냈다
네 부탁드려요
아니다 됐어 신경 쓰지 마
좀 더 쉽게 말해 줄래?
밥 먹고 올게
1998년 월드컵 우승국이 어디야?
된장찌개 맛있게 끓이는 법 알려줘
한라산 높이가 얼마나 돼?
가을비에 대한 짧은 시 하나 써줘
계단 오를 때마다 무릎이 아파
기차에서 읽을 만한 소설 추천해줘
1764의 제곱근은?
무화과나무는 물을 얼마나 자주 줘야 하나요
토요일 저녁에 네 명 식당 예약해 줘
강아지가 자꾸 신발을 물어뜯어
전세랑 월세 중에 뭐가 나을까
고려는 왜 망했어?
역에서 지갑을 잃어버려서 카드를 정지해야 하는데 어떡하지
텃밭 가꾸기를 좋아하시는 이모 칠순 축하 문구 좀 같이 써 줘
퀵 정렬이 어떻게 동작하는지 설명해줘
스택이랑 큐는 뭐가 달라?
하스켈에서 모나드가 뭐야
소수인지 판별하는 함수 짜줘
신경망에서 역전파가 어떻게 되는 거야?
셰이더로 돌아가는 정육면체 그려줘
내 게임 캐릭터가 더 높이 점프하게 해줘
아두이노로 온도 센서를 읽어서 30도가 넘으면 불이 깜빡이게 하고 싶어
おはようございます
うん、それでお願い
今日はここまでにしよう
肉じゃがの作り方を教えて
富士山の高さはどれくらい?
週末は雪が降るかな
クイックソートの仕組みを説明して
素数かどうかを判定する関数を書いて
`
  .trim()
  .split('\n');
