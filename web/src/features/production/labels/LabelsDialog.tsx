import { Flex, Pagination, QRCode, Segmented } from 'antd';
import { useState } from 'react';
import { PrintDialog } from '../../../ui/PrintDialog';
import type { MachineLabel } from '../api';
import { Barcode } from './Barcode';
import styles from './Labels.module.css';

const PAPERS = {
  roll: { label: '标签机 60 × 40 mm', size: '60mm 40mm', margin: '0' },
  sheet: { label: 'A4，每页 21 张', size: 'A4', margin: '8mm 14mm' },
};

/** Five sheets of A4. Thousands of codes in one go would stall the browser. */
const LABELS_A_BATCH = 105;

export function LabelsDialog({ labels }: { labels: MachineLabel[] }) {
  const [paper, setPaper] = useState<keyof typeof PAPERS>('roll');
  const [batch, setBatch] = useState(1);
  return (
    <PrintDialog
      title={`打印标签（${labels.length} 张）`}
      paper={PAPERS[paper]}
      options={
        <Flex wrap justify="space-between" gap={8} style={{ marginBottom: 12 }}>
          <Segmented
            aria-label="纸张"
            value={paper}
            onChange={setPaper}
            options={(['roll', 'sheet'] as const).map((value) => ({
              value,
              label: PAPERS[value].label,
            }))}
          />
          <Pagination
            simple
            hideOnSinglePage
            showSizeChanger={false}
            current={batch}
            pageSize={LABELS_A_BATCH}
            total={labels.length}
            showTotal={(_, [first, last]) => `本批打印第 ${first} 至 ${last} 张`}
            onChange={setBatch}
          />
        </Flex>
      }
    >
      <div className={styles.labels} data-paper={paper}>
        {labels.slice((batch - 1) * LABELS_A_BATCH, batch * LABELS_A_BATCH).map((label) => (
          <Label key={label.sn} {...label} />
        ))}
      </div>
    </PrintDialog>
  );
}

function Label({ sn, modelCode, modelName, path }: MachineLabel) {
  return (
    <figure className={styles.label}>
      <div className={styles.model}>
        <strong>{modelName}</strong>
        <span>型号 {modelCode}</span>
      </div>
      <QRCode
        className={styles.qr}
        type="svg"
        value={location.origin + path}
        size={76}
        bordered={false}
        color="#000"
        aria-label="二维码"
      />
      <Barcode className={styles.barcode} text={sn} />
      <figcaption>{sn}</figcaption>
    </figure>
  );
}
