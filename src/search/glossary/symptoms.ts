/** How people describe what has gone wrong. */
export const SYMPTOMS: string = `
slow|sluggish|laggy|느리다|느려|느린|느림|버벅|굼뜨다|遅い|오래 걸리|오래 걸려|重い
fast|quick|빠르다|빨라|빠른|빠르게|速い|高速
full|out of space|no space left|가득|꽉 차다|꽉 찼|용량 부족|공간 부족|満杯|容量不足
down|outage|incident|장애|다운|障害|ダウン
downtime|다운타임|서비스 중단|ダウンタイム
broken|고장|망가지다|망가져|깨지다|깨져|깨진|壊れる|故障|not working|작동 안|동작 안|動かない
garbled|mojibake|글자 깨짐|한글 깨짐|깨짐|깨져|文字化け
expire|expiry|expiration|만료|期限切れ|有効期限
hang|freeze|frozen|stuck|unresponsive|먹통|멈춤|멈춰|무응답|固まる|フリーズ|ハング
crash|크래시|죽다|죽어|죽었|뻗다|뻗어|튕기다|튕겨|クラッシュ|落ちる
error|오류|에러|エラー
fail|failure|실패|失敗
bug|defect|버그|결함|バグ|不具合
warning|warn|경고|워닝|警告
timeout|time out|타임아웃|시간 초과|タイムアウト
latency|delay|lag|지연|레이턴시|딜레이|遅延
oom|out of memory|메모리 부족|メモリ不足
leak|누수|리크|リーク
leak|breach|유출|漏洩|流出
overload|과부하|過負荷
spike|surge|급증|폭증|치솟다|스파이크|急増
bottleneck|병목|ボトルネック
missing|누락|빠지다|빠져|빠진|欠落
lost|loss|유실|손실|사라지다|사라져|날아가다|날아갔|消失|消える
corrupt|corruption|손상|破損
duplicate|중복|重複
conflict|collision|충돌|컨플릭트|競合|衝突|コンフリクト
mismatch|inconsistent|불일치|不一致|不整合
stale|outdated|오래된|낡은|구버전|古い
flaky|intermittent|간헐적|불안정|不安定|断続的
refuse|reject|denied|거부|거절|拒否
unreachable|cannot connect|접속 불가|연결 불가|접속 안|繋がらない|接続できない
dropped connection|끊기다|끊겨|끊김|途切れる
not found|404|찾을 수 없|見つからない
forbidden|permission denied|403|권한 없음|권한 거부|権限がない
bad gateway|502|배드 게이트웨이|不正なゲートウェイ
internal server error|500 error|내부 서버 오류|500 에러|内部サーバーエラー
blank page|white screen|빈 화면|흰 화면|백지|真っ白
flicker|깜빡임|깜빡이다|깜박임|ちらつき
truncate|cut off|잘리다|잘려|잘림|見切れる|切り捨て
overflow|오버플로|넘치다|넘쳐|はみ出す|オーバーフロー
overlap|겹치다|겹쳐|겹침|重なる
infinite loop|무한 루프|무한 반복|無限ループ
deadlock|데드락|교착|デッドロック
race condition|경쟁 상태|레이스 컨디션|競合状態
regression|회귀|리그레션|デグレ|リグレッション
typo|misspelling|오타|오탈자|誤字|タイポ
mistake|accidentally|실수|誤って
exceed|초과|超過
root cause|cause|원인|原因
reproduce|repro|재현|再現
false positive|false alarm|오탐|誤検知
side effect|부작용|부수 효과|사이드 이펙트|副作用
edge case|corner case|엣지 케이스|예외 상황|エッジケース
exhausted|exhaustion|고갈|소진|枯渇
bloat|비대|肥大化
drift|드리프트|ドリフト
orphan|orphaned|고아|孤立
invalid|유효하지 않|잘못된|不正な
degraded|degradation|성능 저하|劣化
severity|심각도|重大度
impact|blast radius|영향 범위|영향도|影響範囲
service unavailable|503|서비스 이용 불가|サービス利用不可
gateway timeout|504|게이트웨이 타임아웃|ゲートウェイタイムアウト
unauthorized|401|미인증|未認証
`;
